package array

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// descriptor is the type's name in a .npy header.
func (s Scalar) descriptor() string {
	order := '<'
	if s.Size == 1 {
		order = '|'
	}
	return fmt.Sprintf("%c%c%d", order, s.class, s.Size)
}

// ReadNPYHeader reads up to the numbers of a .npy file, so that the caller can read those straight
// into their place.
func ReadNPYHeader(r io.Reader) (Layout, error) {
	header, err := parseHeader(r)
	if err != nil {
		return Layout{}, fmt.Errorf("it is not a .npy file of plain numbers: %w", err)
	}
	if header.Descr.Fortran {
		return Layout{}, errors.New("it is in Fortran order; save numpy.ascontiguousarray of the array")
	}
	var layout Layout
	for _, length := range header.Descr.Shape {
		if length < 0 {
			return Layout{}, fmt.Errorf("its shape %v is not valid", header.Descr.Shape)
		}
		layout.Shape = append(layout.Shape, uint64(length))
	}
	for _, layout.Scalar = range scalars {
		if layout.Scalar.descriptor() == strings.Trim(header.Descr.Type, "'") {
			return layout, nil
		}
	}
	return Layout{}, fmt.Errorf("its dtype %s is not a little-endian integer, float32 or float64", header.Descr.Type)
}

func parseHeader(r io.Reader) (header npy.Header, err error) {
	defer func() {
		if recover() != nil { // the library indexes past the end of some malformed headers
			err = errors.New("its header is malformed")
		}
	}()
	reader, err := npy.NewReader(r)
	if err != nil {
		return header, err
	}
	return reader.Header, nil
}

// WriteNPY writes a .npy file. The library would need the numbers copied into typed slices.
func (a Array) WriteNPY(w io.Writer) error {
	const magic, lengthBytes, alignment = "\x93NUMPY\x01\x00", 2, 64
	var shape strings.Builder
	for _, length := range a.Shape {
		fmt.Fprintf(&shape, "%d,", length)
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", a.Scalar.descriptor(), &shape)
	text += strings.Repeat(" ", alignment-1-(len(magic)+lengthBytes+len(text))%alignment) + "\n"
	header := append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
	if _, err := w.Write(header); err != nil {
		return err
	}
	_, err := w.Write(a.Bytes)
	return err
}
