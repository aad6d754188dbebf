package main

import (
	"encoding/json"
	"fmt"

	"github.com/rogpeppe/go-internal/testscript"
)

type traceEvent struct {
	Ph, Cat, ID string
	Pid, Tid    int
	Ts, Dur     float64
	Args        struct{ Launch, Parent, Depth int }
}

// encloses allows for the rounding of nanoseconds.
func (span traceEvent) encloses(moment traceEvent) bool {
	const rounding = 0.002
	return span.Pid == moment.Pid && span.Tid == moment.Tid && span.Ts <= moment.Ts && moment.Ts <= span.Ts+span.Dur+rounding
}

// traced FILE checks that each arrow of a trace leads from a launch to its child, and counts them.
func traced(script *testscript.TestScript, _ bool, arguments []string) {
	var trace struct{ TraceEvents []traceEvent }
	script.Check(json.Unmarshal([]byte(script.ReadFile(arguments[0])), &trace))
	var spans []traceEvent
	processes, launches, arrows, depth := map[int]bool{}, map[[2]int]bool{}, map[string][]traceEvent{}, 0
	for _, event := range trace.TraceEvents {
		processes[event.Pid] = true
		if event.ID != "" {
			arrows[event.ID] = append(arrows[event.ID], event)
		} else if event.Cat == "launch" {
			spans, depth = append(spans, event), max(depth, event.Args.Depth)
			launches[[2]int{event.Pid, event.Args.Launch}] = true
		}
	}
	around := func(moment traceEvent) traceEvent {
		for _, span := range spans {
			if span.encloses(moment) {
				return span
			}
		}
		script.Fatalf("no span is around %+v", moment)
		return traceEvent{}
	}
	for _, ends := range arrows {
		if parent, child := around(ends[0]).Args, around(ends[1]).Args; child.Parent != parent.Launch || child.Depth != parent.Depth+1 {
			script.Fatalf("an arrow leads from %+v to %+v", parent, child)
		}
	}
	_, err := fmt.Fprintf(script.Stdout(), "%d processes, %d launches, %d arrows, depth %d\n", len(processes), len(launches), len(arrows), depth)
	script.Check(err)
}
