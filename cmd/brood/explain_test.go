package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/rogpeppe/go-internal/testscript"
)

type explainedVersion struct {
	Version string
	Lanes   int
	Size    []int
}

type explainedLaunch struct {
	Launch struct{ Global, Group []int }
	Bodies []struct {
		explainedVersion
		Edges []explainedVersion
	}
}

// gangs counts how many gangs of each size a launch in two dimensions has, if its explanation is true.
func (e *explainedLaunch) gangs() map[int]int {
	counts, global, group := map[int]int{}, e.Launch.Global, e.Launch.Group
	for y := 0; y < global[1]; y += group[1] {
		for x := 0; x < global[0]; x += group[0] {
			length, rows, code := min(group[0], global[0]-x), min(group[1], global[1]-y), e.Bodies[0].explainedVersion
			for _, edge := range e.Bodies[0].Edges {
				if slices.Equal(edge.Size, []int{length, rows}) {
					code = edge
				}
			}
			if code.Version == "flat" {
				length, rows = length*rows, 1
			}
			for ; length > 0; length -= code.Lanes {
				counts[min(length, code.Lanes)] += rows
			}
		}
	}
	return counts
}

// foretold FILE FLAG... explains a launch and runs it, checks that it has the gangs that were foretold, and prints
// the explanation. The kernel's items must leave in `seen` a number that only those of one gang share.
func foretold(script *testscript.TestScript, _ bool, arguments []string) {
	brood := func(into any, command string, more ...string) {
		script.Check(script.Exec("brood", slices.Concat([]string{command, "--json"}, arguments, more)...))
		script.Check(json.Unmarshal([]byte(script.ReadFile("stdout")), into))
	}
	var explained struct{ Kernels []explainedLaunch }
	brood(&explained, "explain")
	launch := explained.Kernels[0]
	var run struct{ Buffers []struct{ Values []int } }
	brood(&run, "run", fmt.Sprint("seen=zeros:", launch.Launch.Global[0]*launch.Launch.Global[1]), "last=0", "--print", "seen")

	sizes, counts := map[int]int{}, map[int]int{}
	for _, gang := range run.Buffers[0].Values {
		sizes[gang]++
	}
	for _, size := range sizes {
		counts[size]++
	}
	if got, want := fmt.Sprint(counts), fmt.Sprint(launch.gangs()); got != want {
		script.Fatalf("the launch has these gangs, by size: %s; %+v means %s", got, launch, want)
	}
	script.Check(script.Exec("brood", append([]string{"explain"}, arguments...)...))
}
