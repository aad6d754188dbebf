package array

import (
	"bufio"
	"io"
)

// WriteText writes all the numbers, with a line for each index of the first axis if there are
// several axes. Records have a line each.
func (a Array) WriteText(w io.Writer) error { return a.writeText(w, 0) }

// WriteExcerpt is WriteText, but gives only both ends of a long line and of a long run of lines.
func (a Array) WriteExcerpt(w io.Writer) error { return a.writeText(w, 8) }

func (a Array) writeText(w io.Writer, ends int) error {
	rows := 1
	if a.Scalar.IsRecord() {
		rows = len(a.Bytes) / int(a.Scalar.Size)
	} else if len(a.Shape) > 1 {
		rows = int(a.Shape[0])
	}
	rowBytes, size := len(a.Bytes)/rows, int(a.Scalar.Size)
	out := bufio.NewWriter(w) // keeps the first error for Flush
	writeJoined(out, rows, ends, "\n", func(row int) {
		writeJoined(out, rowBytes/size, ends, " ", func(column int) {
			writeElement(out, Element{Scalar: a.Scalar, Components: 1}, a.Bytes[row*rowBytes+column*size:], ends)
		})
	})
	_ = out.WriteByte('\n')
	return out.Flush()
}

// writeElement writes all but numbers in braces, and the fields of a record by name.
func writeElement(out *bufio.Writer, element Element, bytes []byte, ends int) {
	if element.IsNumber() {
		_, _ = out.WriteString(element.Scalar.format(bytes))
		return
	}
	count, partAt := element.parts()
	shown := ends
	if len(element.Shape) == 0 {
		shown = 0
	}
	_ = out.WriteByte('{')
	writeJoined(out, count, shown, ", ", func(index int) {
		part := partAt(index)
		if part.name != "" {
			_, _ = out.WriteString(part.name + "=")
		}
		writeElement(out, part.Element, bytes[part.offset:], ends)
	})
	_ = out.WriteByte('}')
}

// writeJoined writes count items. Unless ends is zero, it leaves out all but that many at each end.
func writeJoined(out *bufio.Writer, count, ends int, separator string, write func(index int)) {
	for i := 0; i < count; i++ {
		if i > 0 {
			_, _ = out.WriteString(separator)
		}
		if ends > 0 && i == ends && count > 2*ends {
			_, _ = out.WriteString("..." + separator)
			i = count - ends
		}
		write(i)
	}
}
