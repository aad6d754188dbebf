package checking

import (
	"fmt"
	"strings"
)

// Kind is a kind of mistake. docs/checking.md lists them.
type Kind string

// The kinds.
const (
	OutOfBounds            Kind = "out-of-bounds"
	UseAfterRelease        Kind = "use-after-release"
	ReadOnly               Kind = "read-only"
	Misaligned             Kind = "misaligned"
	ImageCoordinate        Kind = "image-coordinate"
	ParentMemory           Kind = "parent-memory"
	Race                   Kind = "race"
	Uninitialised          Kind = "uninitialised"
	Divergence             Kind = "divergence"
	UnreleasedEvent        Kind = "unreleased-event"
	UncommittedReservation Kind = "uncommitted-reservation"
	ReusedReservation      Kind = "reused-reservation"
)

// Place is a line of source. Line is 0 in a program that has none.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Text is the line itself, if it could be found.
	Text string `json:"text,omitempty"`
}

func (p Place) String() string {
	if p.Line == 0 {
		return "an unknown line"
	}
	return fmt.Sprint(p.File, ":", p.Line)
}

// Actor is a work-item at some line.
type Actor struct {
	Place
	// Kernel names the kernel or block, and Item is a global id, with a number for each dimension.
	Kernel string   `json:"kernel"`
	Item   []uint64 `json:"item"`
	// EnqueuedAt is set for a child.
	EnqueuedAt *Place `json:"enqueued_at,omitempty"`
}

// Who introduces the actor.
func (a Actor) Who() string {
	ids := strings.Trim(strings.ReplaceAll(fmt.Sprint(a.Item), " ", ", "), "[]")
	if len(a.Item) > 1 {
		ids = "(" + ids + ")"
	}
	if a.EnqueuedAt != nil {
		return fmt.Sprintf("work-item %s of block %s (enqueued at %v)", ids, a.Kernel, *a.EnqueuedAt)
	}
	return fmt.Sprintf("work-item %s of kernel %s", ids, a.Kernel)
}

// Finding is all the mistakes of one kind on one line. It describes the first.
type Finding struct {
	Kind Kind `json:"kind"`
	Actor
	// Message says what the actor did.
	Message string `json:"message"`
	// Other made the earlier access of a race, or waits at another barrier.
	Other *Actor `json:"other,omitempty"`
	Count uint64 `json:"count"`
}

func (f Finding) String() string {
	text := fmt.Sprintf("%v: %s: %s %s", f.Place, f.Kind, f.Who(), f.Message)
	if f.Count > 1 {
		text += fmt.Sprintf(" (%d times)", f.Count)
	}
	return text
}

// Key is the same for findings that are reported as one.
func (f Finding) Key() string {
	if f.Line == 0 {
		return fmt.Sprint(f.Kind, " in ", f.Kernel)
	}
	return fmt.Sprint(f.Kind, " at ", f.Place, " ", f.Text)
}

// Merge adds up the findings with one key, and keeps the order of the first of each.
func Merge(findings []Finding) (merged []Finding) {
	places := map[string]int{}
	for _, finding := range findings {
		if place, found := places[finding.Key()]; found {
			merged[place].Count += finding.Count
		} else {
			places[finding.Key()], merged = len(merged), append(merged, finding)
		}
	}
	return merged
}

// Error is the failure of a launch that has findings.
type Error struct {
	Findings []Finding
	// Failure is nil unless the launch has failed in another way too.
	Failure error
}

func (e *Error) Unwrap() error { return e.Failure }

func (e *Error) Error() string {
	var text strings.Builder
	text.WriteString("checking found mistakes")
	for _, finding := range e.Findings {
		fmt.Fprint(&text, "\n  ", finding)
	}
	if e.Failure != nil {
		fmt.Fprint(&text, "\n  ", e.Failure)
	}
	return text.String()
}
