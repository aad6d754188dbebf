package array

import (
	"bufio"
	"fmt"
	"io"
	"slices"
)

// ReadNumbers reads what follows the header into memory of the layout's size. It leaves the numbers
// little-endian and in C order, however the file has them.
func (h NPYHeader) ReadNumbers(r io.Reader, into []byte) error {
	var err error
	if h.fortranAxes > 1 {
		err = readTransposed(bufio.NewReader(r), into, h.Shape[:h.fortranAxes])
	} else {
		_, err = io.ReadFull(r, into)
	}
	if isEnd(err) {
		return fmt.Errorf("the file is cut short: %v takes %d bytes", h.Layout, len(into))
	}
	if err != nil {
		return err
	}
	for number := range (Element{Scalar: h.Scalar, Components: 1}).numbers() {
		for at := number.offset; (h.isBigEndian || number.isBigEndian) && at < uint64(len(into)); at += h.Scalar.Size {
			slices.Reverse(into[at:][:number.Scalar.Size])
		}
	}
	return nil
}

// readTransposed reads elements whose first index varies fastest, and puts each in its place.
func readTransposed(r io.Reader, into []byte, shape []uint64) error {
	strides, size := make([]uint64, len(shape)), uint64(len(into))
	for axis, length := range shape {
		size /= length
		strides[axis] = size
	}
	index, offset := make([]uint64, len(shape)), uint64(0)
	for range uint64(len(into)) / size {
		if _, err := io.ReadFull(r, into[offset:][:size]); err != nil {
			return err
		}
		for axis := range shape {
			index[axis]++
			if offset += strides[axis]; index[axis] < shape[axis] {
				break
			}
			index[axis], offset = 0, offset-shape[axis]*strides[axis]
		}
	}
	return nil
}
