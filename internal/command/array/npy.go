package array

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const (
	npyMagic = "\x93NUMPY"
	// maxHeaderBytes is the most that version 1 can hold. Only records of thousands of fields need more.
	maxHeaderBytes = 1<<16 - 1
)

// NPYHeader says how the numbers of a .npy file are stored. A bool is an uchar, and a complex number
// is a last axis of two.
type NPYHeader struct {
	Layout
	// DType is NumPy's name for what the file holds.
	DType string

	isBigEndian bool
	// fortranAxes is how many of the first axes are stored in reverse order.
	fortranAxes int
}

// The header is a Python dictionary with these three keys.
var (
	descrKey   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|(\[(?s:.*)))`)
	fortranKey = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeKey   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
)

// ReadNPYHeader reads up to the numbers of a .npy file, so that the caller can make room for them.
func ReadNPYHeader(r io.Reader) (NPYHeader, error) {
	text, err := readHeaderText(r)
	if err != nil {
		return NPYHeader{}, err
	}
	descr, fortran, shape := descrKey.FindStringSubmatch(text), fortranKey.FindStringSubmatch(text), shapeKey.FindStringSubmatch(text)
	if descr == nil || fortran == nil || shape == nil {
		return NPYHeader{}, errors.New("its header lacks descr, fortran_order or shape")
	}
	var h NPYHeader
	if h.Shape, err = parseShape(shape[1]); err != nil {
		return NPYHeader{}, err
	}
	if fortran[1] == "True" {
		h.fortranAxes = len(h.Shape)
	}
	if descr[2] != "" {
		record, err := parseRecord(descr[2])
		h.Scalar, h.DType = record.Scalar, "records"
		return h, err
	}
	err = h.setType(descr[1])
	return h, err
}

func readHeaderText(r io.Reader) (string, error) {
	var start [len(npyMagic) + 2]byte
	_, err := io.ReadFull(r, start[:])
	switch {
	case err != nil && !isEnd(err):
		return "", err
	case bytes.HasPrefix(start[:], []byte("PK")):
		return "", errors.New("it is a .npz archive; save one array with numpy.save")
	case err != nil || !bytes.HasPrefix(start[:], []byte(npyMagic)):
		return "", errors.New("it is not a .npy file; make one with numpy.save")
	}
	var length [4]byte
	switch version := start[len(npyMagic)]; version {
	case 1:
		_, err = io.ReadFull(r, length[:2])
	case 2, 3:
		_, err = io.ReadFull(r, length[:])
	default:
		return "", fmt.Errorf("it has version %d of the .npy format, and Brood reads versions 1 to 3", version)
	}
	size := binary.LittleEndian.Uint32(length[:])
	if size > maxHeaderBytes {
		return "", fmt.Errorf("its header has %d bytes, and the limit is %d", size, maxHeaderBytes)
	}
	text := make([]byte, size)
	if err == nil {
		_, err = io.ReadFull(r, text)
	}
	if isEnd(err) {
		err = errors.New("it ends within its header")
	}
	return string(text), err
}

func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

func parseShape(text string) ([]uint64, error) {
	var shape []uint64
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		length, err := strconv.ParseUint(strings.TrimSuffix(word, "L"), 10, 64) // Python 2 wrote the L
		if err != nil {
			return nil, fmt.Errorf("its shape (%s) is not valid", text)
		}
		if length == 0 {
			return nil, fmt.Errorf("its shape (%s) has no elements", text)
		}
		shape = append(shape, length)
	}
	return shape, nil
}

// setType reads a descriptor such as "<f4".
func (h *NPYHeader) setType(descriptor string) error {
	h.isBigEndian = strings.HasPrefix(descriptor, ">")
	code := strings.TrimLeft(descriptor, "<>|=")
	switch code {
	case "":
		return errors.New("its header names no type")
	case "b1":
		code, h.DType = "u1", "bool"
	case "c8":
		code, h.DType, h.Shape = "f4", "complex64", append(h.Shape, 2)
	case "c16":
		code, h.DType, h.Shape = "f8", "complex128", append(h.Shape, 2)
	}
	for _, scalar := range scalars {
		if scalar.descriptor()[1:] == code {
			h.Scalar = scalar
			if h.DType == "" {
				h.DType = scalar.NumPy
			}
			return nil
		}
	}
	return fmt.Errorf("it holds %s (dtype %q), which kernels cannot use; convert them with .astype", describeClass(code[0]), descriptor)
}

func describeClass(letter byte) string {
	switch letter {
	case 'O':
		return "Python objects"
	case 'S', 'U':
		return "strings"
	case 'M', 'm':
		return "dates or times"
	case 'f', 'c':
		return "long doubles"
	default:
		return "values"
	}
}

// descriptor is the type's name in a .npy header.
func (s Scalar) descriptor() string {
	order := '<'
	if s.Size == 1 {
		order = '|'
	}
	return fmt.Sprintf("%c%c%d", order, s.class, s.Size)
}

func shapeTuple(shape []uint64) string {
	text := "("
	for _, length := range shape {
		text += strconv.FormatUint(length, 10) + ","
	}
	return text + ")"
}

// WriteNPY writes a .npy file.
func (a Array) WriteNPY(w io.Writer) error {
	const alignment = 64
	text := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }", a.Scalar.Descr(), shapeTuple(a.Shape))
	start, lengthBytes := npyMagic+"\x01\x00", 2
	if len(text)+alignment > maxHeaderBytes {
		start, lengthBytes = npyMagic+"\x02\x00", 4
	}
	text += strings.Repeat(" ", alignment-1-(len(start)+lengthBytes+len(text))%alignment) + "\n"
	header := append(binary.LittleEndian.AppendUint32([]byte(start), uint32(len(text)))[:len(start)+lengthBytes], text...)
	if _, err := w.Write(header); err != nil {
		return err
	}
	_, err := w.Write(a.Bytes)
	return err
}
