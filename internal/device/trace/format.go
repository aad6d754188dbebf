package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"
)

// A trace is one JSON object with a line for each part, so that merging need not parse the events:
//
//	{"traceEvents":[
//	{event}
//	,{event}
//	],"summary":{...}}
const (
	opening       = `{"traceEvents":[`
	summaryPrefix = `],"summary":`
)

// event is of the Trace Event Format. Its times are in microseconds.
type event struct {
	Phase    string      `json:"ph"`
	Name     string      `json:"name"`
	Category Kind        `json:"cat,omitempty"`
	Process  int         `json:"pid"`
	Thread   int         `json:"tid"`
	Time     json.Number `json:"ts,omitempty"`
	Duration json.Number `json:"dur,omitempty"`
	// ID joins the ends of an arrow, and Binding "e" ties its head to the span that encloses it.
	ID      string         `json:"id,omitempty"`
	Binding string         `json:"bp,omitempty"`
	Details map[string]any `json:"args,omitempty"`
}

func microseconds(t time.Duration) json.Number {
	return json.Number(fmt.Sprintf("%d.%03d", t/time.Microsecond, t%time.Microsecond))
}

func appendSummary(to []byte, summary Summary) []byte {
	text, _ := json.Marshal(summary) // it holds only text and whole numbers
	return fmt.Appendf(to, "%s%s}\n", summaryPrefix, text)
}

// lane is one line of a track, which the format takes for a thread.
type lane struct {
	thread    int
	busyUntil time.Duration
}

// encoder turns the spans of one process into lines of events.
type encoder struct {
	lines   bytes.Buffer
	process int
	tracks  map[string][]lane

	events, threads, arrows int
}

func newEncoder(process int, name string) *encoder {
	e := &encoder{process: process, tracks: map[string][]lane{}}
	e.lines.WriteString(opening + "\n")
	e.emit(event{Phase: "M", Name: "process_name", Details: map[string]any{"name": name}})
	return e
}

func (e *encoder) emit(next event) {
	next.Process = e.process
	line, err := json.Marshal(next)
	if err != nil {
		return // details that JSON cannot hold
	}
	if e.events++; e.events > 1 {
		e.lines.WriteByte(',')
	}
	e.lines.Write(append(line, '\n'))
}

func (e *encoder) span(s Span) {
	line := e.freeLane(s.Track, s.Start)
	line.busyUntil = s.End
	thread := line.thread
	e.emit(event{
		Phase: "X", Name: s.Name, Category: s.Kind, Thread: thread,
		Time: microseconds(s.Start), Duration: microseconds(s.End - s.Start), Details: s.Details,
	})
	if s.Cause == nil {
		return
	}
	if len(e.tracks[s.Cause.Track]) == 0 {
		e.addLane(s.Cause.Track)
	}
	e.arrows++
	id := fmt.Sprintf("%#x", e.process<<24|e.arrows) // Perfetto takes only numbers, and merging needs them unique
	e.emit(event{Phase: "s", Name: "enqueue", Category: s.Kind, ID: id, Thread: e.tracks[s.Cause.Track][0].thread, Time: microseconds(s.Cause.Time)})
	e.emit(event{Phase: "f", Name: "enqueue", Category: s.Kind, ID: id, Binding: "e", Thread: thread, Time: microseconds(s.Start)})
}

func (e *encoder) freeLane(track string, from time.Duration) *lane {
	for i, line := range e.tracks[track] {
		if line.busyUntil <= from {
			return &e.tracks[track][i]
		}
	}
	return e.addLane(track)
}

func (e *encoder) addLane(track string) *lane {
	e.threads++
	thread := e.process + e.threads // a viewer takes the process's own number for its main thread
	e.tracks[track] = append(e.tracks[track], lane{thread: thread})
	e.emit(event{Phase: "M", Name: "thread_name", Thread: thread, Details: map[string]any{"name": track}})
	return &e.tracks[track][len(e.tracks[track])-1]
}
