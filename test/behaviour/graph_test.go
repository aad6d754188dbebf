package behaviour

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"brood/internal/device/cpu"
)

// These mirror testdata/graph.cl.
const (
	withoutEvent, withEvent, marker, setsUserEvent = 0, 1, 2, 3

	maxChildren = 6
)

type node struct {
	Kind, Flags, Groups       int32
	Awaited                   int32
	FirstChild, Children      int32
	Started, Ended, GroupsRun int32
	// Each group launches a swarm of so many members.
	Swarm, SwarmStarted, SwarmEnded, SwarmRun, Overlaps int32
}

type graph []node

func randomGraph(random *rand.Rand) graph {
	size := 1 + random.IntN(600)
	g := graph{{Kind: withEvent, Groups: 3, Started: math.MaxInt32}}
	for parent := 0; parent < len(g) && len(g) < size; parent++ {
		if g[parent].Kind == marker {
			continue
		}
		g[parent].FirstChild, g[parent].Children = int32(len(g)), random.Int32N(maxChildren+1)
		var haveEvents int32
		for i := range g[parent].Children {
			child := node{
				Kind: random.Int32N(4), Flags: random.Int32N(3), Groups: 1 + random.Int32N(2)*random.Int32N(20),
				Awaited: random.Int32() & haveEvents, Started: math.MaxInt32, SwarmStarted: math.MaxInt32,
			}
			if random.IntN(80) == 0 {
				child.Swarm = 1 + random.Int32N(60)
			}
			if random.IntN(4) == 0 { // which makes chains
				child.Awaited = haveEvents & (1 << i >> 1)
			}
			if child.Kind == marker && child.Awaited == 0 {
				child.Kind = withEvent
			}
			if child.Kind != withoutEvent {
				haveEvents |= 1 << i
			}
			g = append(g, child)
		}
	}
	return g
}

func (g graph) children(n node) graph { return g[n.FirstChild:][:n.Children] }

// lastEnd is when a node and all its descendants had ended.
func (g graph) lastEnd(n node) int32 {
	last := max(n.Ended, n.SwarmEnded)
	for _, child := range g.children(n) {
		last = max(last, g.lastEnd(child))
	}
	return last
}

// allowed is the time before which a node must not start, for the sake of its wait list.
func (g graph) allowed(n node, siblings graph) int32 {
	var earliest int32
	for i, sibling := range siblings {
		switch {
		case n.Awaited>>i&1 == 0:
		case sibling.Kind == marker:
			earliest = max(earliest, g.allowed(sibling, siblings))
		case sibling.Kind == setsUserEvent:
			earliest = max(earliest, sibling.Started)
		default:
			earliest = max(earliest, g.lastEnd(sibling))
		}
	}
	return earliest
}

func (g graph) run(r *rig) {
	bytes := must(binary.Append(nil, binary.NativeEndian, g))
	words := make([]int32, len(bytes)/4)
	must(binary.Decode(bytes, binary.NativeEndian, words))
	r.run("run_graph", line(int(g[0].Groups), 1), words, []int32{1})
	must(binary.Decode(must(binary.Append(nil, binary.NativeEndian, words)), binary.NativeEndian, g))
}

// check returns how many members of swarms have overlapped another.
func (g graph) check(t *testing.T, seed uint64) (overlaps int32) {
	t.Helper()
	for _, parent := range g {
		siblings := g.children(parent)
		for _, n := range siblings {
			if n.Kind == marker {
				continue
			}
			if earliest := max(parent.Ended, g.allowed(n, siblings)); n.GroupsRun != n.Groups || n.Started <= earliest {
				t.Fatalf("seed %d: %+v should have run whole, after time %d", seed, n, earliest)
			}
			if n.SwarmRun != n.Swarm*n.Groups || n.SwarmStarted <= n.Ended {
				t.Fatalf("seed %d: each member of the swarm of %+v should have run once, after its parent", seed, n)
			}
			overlaps += n.Overlaps
		}
	}
	return overlaps
}

func runRandomGraphs(t *testing.T, r *rig, count uint64) (overlaps int32) {
	t.Helper()
	for seed := range count {
		g := randomGraph(rand.New(rand.NewPCG(seed, 0)))
		g.run(r)
		overlaps += g.check(t, seed)
	}
	return overlaps
}

func TestNothingStartsBeforeAllThatItWaitsFor(t *testing.T) {
	eachRig(t, "graph.cl", bothCaptures, func(t *testing.T, r *rig) { runRandomGraphs(t, r, 300) })
}

// On one worker, children overlap only as the lanes of a vector.
func TestRandomGraphsHaveChildrenThatShareVectors(t *testing.T) {
	if runRandomGraphs(t, newRig(t, "graph.cl", onCPU(cpu.Options{Workers: 1})), 20) == 0 {
		t.Error("no two children ran side by side")
	}
}
