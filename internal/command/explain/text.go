package explain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"brood/internal/contract/program"
)

// maxQuoteBytes is how many bytes of a source line are shown.
const maxQuoteBytes = 140

// Text is the report for a terminal. Stress marks the notes of what is costly.
func (r *Report) Text(stress func(string) string) string {
	var text strings.Builder
	write := func(depth int, lines ...string) {
		for _, line := range lines {
			text.WriteString(strings.Repeat("  ", depth) + printable(line) + "\n")
		}
	}
	told := accounts{}
	for i, kernel := range r.Kernels {
		if i > 0 {
			write(0, "")
		}
		write(0, kernel.heading())
		if len(kernel.Costliest) > 0 {
			write(1, costsHeading)
			write(2, r.costLines(kernel)...)
		}
		if kernel.Launch != nil {
			write(1, kernel.Launch.heading())
			write(2, kernel.launchLines()...)
		}
		for _, block := range kernel.Blocks {
			write(1, r.blockHeading(block))
			write(2, captureLines(block)...)
		}
		for _, body := range kernel.Bodies {
			write(1, bodyHeading(body))
			write(2, r.regionLines(body)...)
			references, notes := told.abridge(r, kernel.Name, body)
			write(2, references...)
			r.writeNotes(&text, notes, stress)
		}
	}
	return text.String()
}

// writeNotes quotes each line once, and points at the places in it.
func (r *Report) writeNotes(text *strings.Builder, notes []program.Note, stress func(string) string) {
	last := program.Place{File: r.File, Line: -1}
	for _, note := range notes {
		if note.Line > 0 && sourceKey(note.File) != sourceKey(last.File) {
			fmt.Fprintf(text, "    in %s:\n", printable(sourceKey(note.File)))
			last = program.Place{File: note.File, Line: -1}
		}
		quoted, pointer := r.quote(note.Place)
		switch note.Line {
		case last.Line:
		case 0:
			text.WriteString("      ? | " + unplacedCode + "\n")
		default:
			fmt.Fprintf(text, "  %5d | %s\n", note.Line, printable(quoted))
		}
		words := pointer + note.Text
		if note.Kind.IsCostly() {
			words = stress(words)
		}
		text.WriteString("        | " + words + "\n")
		last.Line = note.Line
	}
}

// quote returns a line without its indent, and what points at the column when it is written below.
func (r *Report) quote(at program.Place) (quoted, pointer string) {
	lines := r.sources[sourceKey(at.File)]
	if at.Line < 1 {
		return "", ""
	}
	if at.Line > len(lines) { // as #line can make it
		return "", fmt.Sprintf("column %d: ", at.Column)
	}
	whole := lines[at.Line-1]
	quoted = strings.TrimLeft(whole, " \t")
	offset := at.Column - 1 - (len(whole) - len(quoted))
	if len(quoted) > maxQuoteBytes {
		quoted = quoted[:maxQuoteBytes] + "..."
	}
	if offset < 0 || offset > min(len(quoted), maxQuoteBytes) {
		return quoted, fmt.Sprintf("column %d: ", at.Column)
	}
	return quoted, strings.Repeat(" ", utf8.RuneCountInString(quoted[:offset])) + "^ "
}

// printable keeps a source from sending commands to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}
