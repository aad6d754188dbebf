package array

import (
	"bufio"
	"io"
)

// WriteText writes all the numbers, with a line for each index of the first axis if there are
// several axes.
func (a Array) WriteText(w io.Writer) error { return a.writeText(w, 0) }

// WriteExcerpt is WriteText, but gives only both ends of a long line and of a long run of lines.
func (a Array) WriteExcerpt(w io.Writer) error { return a.writeText(w, 8) }

func (a Array) writeText(w io.Writer, ends int) error {
	rows := 1
	if len(a.Shape) > 1 {
		rows = int(a.Shape[0])
	}
	rowBytes, size := len(a.Bytes)/rows, int(a.Scalar.Size)
	out := bufio.NewWriter(w) // keeps the first error for Flush
	writeJoined(out, rows, ends, "\n", func(row int) {
		writeJoined(out, rowBytes/size, ends, " ", func(column int) {
			_, _ = out.WriteString(a.Scalar.format(a.Bytes[row*rowBytes+column*size:]))
		})
	})
	_ = out.WriteByte('\n')
	return out.Flush()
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
