// Package trace writes what a process does with Brood as a trace in Chrome's JSON format, which
// Perfetto opens, and merges the traces of several processes.
package trace

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Kind sorts spans. It is their category in the trace.
type Kind string

// The kinds.
const (
	Build   Kind = "build"
	Command Kind = "command"
	// Launch is the work-groups of a kernel or block, on a worker.
	Launch Kind = "launch"
	// Stage is a launch that may wait on pipes. Its time is that in which it was busy.
	Stage Kind = "stage"
	Stall Kind = "stall"
)

// Span is a stretch of time on the clock of device.Now, which all processes of a machine share.
type Span struct {
	Kind Kind
	Name string
	// Track names the line on which it is drawn. Spans that overlap get more lines of that name.
	Track      string
	Start, End time.Duration
	Details    map[string]any
	// Cause, which may be nil, is where an arrow to the span begins.
	Cause *Cause
}

// Cause is a moment on a track.
type Cause struct {
	Track string
	Time  time.Duration
}

// Topic is what a total is of.
type Topic struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	// Within is the kernel that enqueued the launches, or that stalled.
	Within string `json:"within,omitempty"`
	// Source is FILE:LINE, if what was launched, was busy or stalled is a block.
	Source string `json:"source,omitempty"`
}

// Total sums the spans of a topic, with those that the trace has no room for.
type Total struct {
	Topic
	Count uint64        `json:"count"`
	Time  time.Duration `json:"nanoseconds"`
	// Depth is the most ancestors that a launch had.
	Depth uint64 `json:"depth,omitempty"`
	// Elapsed is how long a stage was there, busy or not.
	Elapsed time.Duration `json:"elapsed_nanoseconds,omitempty"`
}

// BusyPercent is of a stage. It can pass 100 if that has several workers.
func (t Total) BusyPercent() float64 { return 100 * float64(t.Time) / float64(max(t.Elapsed, 1)) }

// Summary ends a trace.
type Summary struct {
	Processes int `json:"processes"`
	// LeftOut counts the spans that are only in the totals.
	LeftOut uint64  `json:"spans_left_out"`
	Totals  []Total `json:"totals"`
}

// Past maxTopics, new topics are summed by kind under the name others.
const (
	maxTopics = 1000
	others    = "(others)"
)

type totals map[Topic]Total

func (t totals) add(more Total) {
	if _, known := t[more.Topic]; !known && len(t) >= maxTopics {
		more.Topic = Topic{Kind: more.Kind, Name: others}
	}
	sum := t[more.Topic]
	t[more.Topic] = Total{more.Topic, sum.Count + more.Count, sum.Time + more.Time, max(sum.Depth, more.Depth), sum.Elapsed + more.Elapsed}
}

// sorted has the longest first.
func (t totals) sorted() []Total {
	list := slices.AppendSeq([]Total{}, maps.Values(t))
	slices.SortFunc(list, func(a, b Total) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Within, b.Within), cmp.Compare(a.Source, b.Source))
	})
	return list
}
