package printf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"brood/internal/host/rescue"
)

func TestHugeCallIsCut(t *testing.T) {
	const directives = 1000
	arguments := slices.Repeat([][]byte{make([]byte, 16)}, directives)
	got := Parse(strings.Repeat("%65536v16hhd", directives)).Append(nil, arguments, literals)
	if len(got) > maxCallBytes+100 || !bytes.Contains(got, []byte("limit of 4194304 bytes")) {
		t.Errorf("the call printed %d bytes, ending in %q", len(got), got[len(got)-100:])
	}
}

// The data is tried as arguments of one size, and as the records that a kernel has left.
func FuzzFormat(f *testing.F) {
	record := []byte{1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 24, 0, 0, 0, 4, 0, 0, 0, 42, 0, 0, 0}
	f.Add("%d%% %-+8.3x %#o %c", record, uint8(3))
	f.Add("%2.2v4hlf %#v3hhX %v2hg", record, uint8(15))
	f.Add("%a %#.0G %012.4e %.3s %p %", binary.LittleEndian.AppendUint64(record, helloAddress), uint8(7))
	f.Fuzz(func(t *testing.T, format string, data []byte, size uint8) {
		text := Parse(format).Append(nil, slices.Collect(slices.Chunk(data, int(size)+1)), literals)
		if !strings.Contains(format, "%") && string(text) != format {
			t.Errorf("plain text came out as %q", text)
		}
		if len(text) > maxCallBytes+len(format)+100 {
			t.Errorf("one call printed %d bytes", len(text))
		}
		if err := Write(io.Discard, data, func(address uint64) (string, bool) { return format, address%2 == 1 }); errors.Is(err, rescue.ErrPanic) {
			t.Error(err)
		}
	})
}
