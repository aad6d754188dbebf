package trace

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"brood/internal/quantity"
)

// maxTableRows is how many totals of one kind the text has.
const maxTableRows = 8

var tables = []struct {
	kind    Kind
	heading string
}{
	{Build, "builds\tcount\ttime"},
	{Command, "commands\tcount\ttime"},
	{Launch, "kernels on the CPU\tlaunches\ton workers"},
	{Stall, "pipe stalls\tcount\tgroups waited"},
}

// Text is the summary for a terminal.
func (m Merged) Text() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, table := range tables {
		rows := slices.DeleteFunc(slices.Clone(m.Totals), func(total Total) bool { return total.Kind != table.kind })
		if len(rows) == 0 {
			continue
		}
		if len(rows) > maxTableRows {
			rest := Total{Topic: Topic{Name: fmt.Sprintf("(%d more)", len(rows)-maxTableRows+1)}}
			for _, row := range rows[maxTableRows-1:] {
				rest.Count, rest.Time = rest.Count+row.Count, rest.Time+row.Time
			}
			rows = append(rows[:maxTableRows-1], rest)
		}
		fmt.Fprintln(columns, table.heading)
		for _, row := range rows {
			fmt.Fprintf(columns, "  %s\t%d\t%.3f ms\n", row.label(), row.Count, float64(row.Time)/float64(time.Millisecond))
		}
	}
	_ = columns.Flush() // a strings.Builder takes all
	if m.LeftOut > 0 {
		fmt.Fprintf(&text, "The trace had no room for the last %s. These totals include them.\n", quantity.Counted(m.LeftOut, "span"))
	}
	if m.CutShort > 0 {
		fmt.Fprintf(&text, "These totals lack %s that a full disk or a kill cut short.\n", quantity.Counted(uint64(m.CutShort), "trace"))
	}
	return text.String()
}

func (t Total) label() string {
	switch {
	case t.Within == "":
		return t.Name
	case t.Kind == Stall:
		return t.Within + ": " + t.Name
	default:
		return fmt.Sprintf("%s from %s, to depth %d", t.Name, t.Within, t.Depth)
	}
}
