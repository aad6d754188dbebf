package printf

import (
	"encoding/binary"
	"errors"
	"io"

	"brood/internal/host/rescue"
)

const (
	// A record is one call: the address of its format in 64 bits, the number of arguments and the
	// size of the record in 32 each, the size of each argument in 32, and the arguments.
	headerBytes = 16
	// outputChunk is how much formatted text is gathered before it is written.
	outputChunk = 64 << 10
)

// Write formats the records that a device's printf has left.
func Write(output io.Writer, records []byte, literals Strings) (err error) {
	defer rescue.Into(&err)
	formats := map[uint64]*Format{}
	var text []byte
	for len(records) > 0 {
		address, arguments, rest, ok := nextCall(records)
		if !ok {
			return errors.New("printf's buffer has been overwritten")
		}
		format := formats[address]
		if format == nil {
			source, found := literals(address)
			if !found {
				source = "(the format is not a string literal)\n"
			}
			format = Parse(source)
			formats[address] = format
		}
		if text, records = format.Append(text, arguments, literals), rest; len(text) >= outputChunk || len(records) == 0 {
			if _, err := output.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	return nil
}

func nextCall(records []byte) (format uint64, arguments [][]byte, rest []byte, ok bool) {
	if len(records) < headerBytes {
		return 0, nil, nil, false
	}
	order := binary.NativeEndian
	count, size := int(order.Uint32(records[8:])), int(order.Uint32(records[12:]))
	if size > len(records) || size < headerBytes+4*count {
		return 0, nil, nil, false
	}
	values := records[headerBytes+4*count : size]
	for i := range count {
		n := int(order.Uint32(records[headerBytes+4*i:]))
		if n > len(values) {
			return 0, nil, nil, false
		}
		arguments, values = append(arguments, values[:n]), values[n:]
	}
	return order.Uint64(records), arguments, records[size:], true
}
