package trace

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"brood/internal/quantity"
)

const (
	// maxTableRows is how many totals of one kind the text has.
	maxTableRows = 8
	// idlePercent is the busy share of all stages together under which something else holds them up.
	idlePercent = 20
)

var tables = []struct {
	kind    Kind
	heading string
	// figure is the middle column.
	figure func(Total) string
}{
	{Build, "builds\tcount\ttime", count},
	{Command, "commands\tcount\ttime", count},
	{Launch, "kernels on the CPU\tlaunches\ton workers", count},
	{Stage, "stages\tbusy\ton workers", func(t Total) string { return fmt.Sprintf("%.0f%%", t.BusyPercent()) }},
	{Stall, "pipe stalls\t\twaited", func(Total) string { return "" }},
}

func count(t Total) string { return fmt.Sprint(t.Count) }

// ofKind has the longest first.
func (s Summary) ofKind(kind Kind) []Total {
	return slices.DeleteFunc(slices.Clone(s.Totals), func(total Total) bool { return total.Kind != kind })
}

// Text is the summary for a terminal.
func (m Merged) Text() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, table := range tables {
		rows := m.ofKind(table.kind)
		if len(rows) == 0 {
			continue
		}
		if len(rows) > maxTableRows {
			rest := Total{Topic: Topic{Name: fmt.Sprintf("(%d more)", len(rows)-maxTableRows+1)}}
			for _, row := range rows[maxTableRows-1:] {
				rest.Count, rest.Time, rest.Elapsed = rest.Count+row.Count, rest.Time+row.Time, rest.Elapsed+row.Elapsed
			}
			rows = append(rows[:maxTableRows-1], rest)
		}
		fmt.Fprintln(columns, table.heading)
		for _, row := range rows {
			fmt.Fprintf(columns, "  %s\t%s\t%.3f ms\n", row.label(), table.figure(row), float64(row.Time)/float64(time.Millisecond))
		}
	}
	_ = columns.Flush() // a strings.Builder takes all
	text.WriteString(bottleneck(m.ofKind(Stage)))
	if m.LeftOut > 0 {
		fmt.Fprintf(&text, "The trace had no room for the last %s. These totals include them.\n", quantity.Counted(m.LeftOut, "span"))
	}
	if m.CutShort > 0 {
		fmt.Fprintf(&text, "These totals lack %s that a full disk or a kill cut short.\n", quantity.Counted(uint64(m.CutShort), "trace"))
	}
	return text.String()
}

// bottleneck names the stage with the most work. A greater share may be that of one which soon ended.
func bottleneck(stages []Total) string {
	if len(stages) == 0 {
		return ""
	}
	var together Total
	for _, stage := range stages {
		together.Time, together.Elapsed = together.Time+stage.Time, max(together.Elapsed, stage.Elapsed)
	}
	if together.BusyPercent() < idlePercent {
		return fmt.Sprintf("No stage is the bottleneck: they mostly wait, for the host or for their turns. The busiest is %s.\n", stages[0].label())
	}
	return fmt.Sprintf("The bottleneck is %s, which is busy for %.0f%% of its time.\n", stages[0].label(), stages[0].BusyPercent())
}

func (t Total) label() string {
	switch {
	case t.Within == "":
		return t.Name + t.at()
	case t.Kind == Stall:
		return t.Within + t.at() + ": " + t.Name
	default:
		return fmt.Sprintf("%s%s from %s, to depth %d", t.Name, t.at(), t.Within, t.Depth)
	}
}

// at follows a block's name. A file's name may have characters that a terminal would obey, so those are escaped.
func (t Total) at() string {
	if t.Source == "" {
		return ""
	}
	quoted := strconv.QuoteToGraphic(t.Source)
	return " (" + quoted[1:len(quoted)-1] + ")"
}
