package array

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// NumPy describes a record by a Python list of (NAME, TYPE) or (NAME, TYPE, SHAPE), in which a type is
// a string or another such list, and padding is bytes without a name. Fields cannot overlap there.

// Descr is the type as the header of a .npy file has it. A union shows only its first member.
func (s Scalar) Descr() string {
	if !s.IsRecord() {
		return "'" + s.descriptor() + "'"
	}
	var entries []string
	var end uint64
	padTo := func(offset uint64) {
		if offset > end {
			entries = append(entries, fmt.Sprintf("('', '|V%d')", offset-end))
		}
	}
	for _, f := range s.record.fields {
		if f.isAlternative {
			continue
		}
		padTo(f.offset)
		layout := LayoutOf(f.Element)
		if len(f.Shape) == 0 && layout.Padded {
			layout.Shape = []uint64{f.Components}
		}
		entry := "'" + strings.Trim(strconv.QuoteToASCII(f.name), `"`) + "', " + f.Scalar.Descr()
		if len(layout.Shape) > 0 {
			entry += ", " + shapeTuple(layout.Shape)
		}
		entries, end = append(entries, "("+entry+")"), f.offset+layout.Size()
	}
	padTo(s.Size)
	return "[" + strings.Join(entries, ", ") + "]"
}

var (
	pythonToken  = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[-\w]+|[\[\]()]`)
	errBadRecord = errors.New("its header's description of the records is not valid")
)

// A literal is a Python string or number, or else a list or tuple.
type literal struct {
	word  string
	items []literal
}

// readLiteral reads one from the start of some tokens.
func readLiteral(tokens []string) (value literal, rest []string, err error) {
	if len(tokens) == 0 {
		return literal{}, nil, errBadRecord
	}
	if rest = tokens[1:]; tokens[0] != "[" && tokens[0] != "(" {
		return literal{word: strings.Trim(tokens[0], `'"`)}, rest, nil
	}
	for len(rest) == 0 || rest[0] != "]" && rest[0] != ")" {
		var item literal
		if item, rest, err = readLiteral(rest); err != nil {
			return literal{}, nil, err
		}
		value.items = append(value.items, item)
	}
	return value, rest[1:], nil
}

// parseRecord reads the list at the start of some text.
func parseRecord(text string) (Element, error) {
	list, _, err := readLiteral(pythonToken.FindAllString(text, -1))
	if err != nil {
		return Element{}, err
	}
	return list.asRecord()
}

func (l literal) asRecord() (Element, error) {
	const maxRecordBytes = 1 << 48
	var fields []field
	var size uint64
	for _, entry := range l.items {
		f, err := entry.asField()
		if err != nil {
			return Element{}, err
		}
		if f.Size() == 0 || f.Size() > maxRecordBytes-size {
			return Element{}, errBadRecord
		}
		if f.offset = size; f.name != "" {
			fields = append(fields, f)
		}
		size += f.Size()
	}
	if size == 0 {
		return Element{}, errBadRecord
	}
	return recordOf("record", size, fields), nil
}

func (l literal) asField() (f field, err error) {
	if len(l.items) < 2 {
		return field{}, errBadRecord
	}
	name, kind := l.items[0], l.items[1]
	if len(name.items) == 2 { // a title comes first
		name = name.items[1]
	}
	f.name = name.word
	if count, isBytes := strings.CutPrefix(kind.word, "|V"); isBytes {
		size, _ := strconv.ParseUint(count, 10, 64) // too few or too many on failure
		f.Element = bytesElement(size)
	} else if kind.items != nil {
		f.Element, err = kind.asRecord()
	} else {
		var number NPYHeader
		err = number.setType(kind.word)
		f.Element, f.isBigEndian = Element{number.Scalar, 1, number.Shape}, number.isBigEndian
	}
	if err != nil || len(l.items) == 2 {
		return f, err
	}
	lengths := l.items[2].word
	for _, length := range l.items[2].items {
		lengths += length.word + ","
	}
	shape, err := parseShape(lengths)
	f.Shape = slices.Concat(shape, f.Shape)
	return f, err
}
