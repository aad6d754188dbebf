package plan

import (
	"cmp"
	"math"
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/pass"
	"brood/internal/contract/abi"
)

// Layout says how work-items lie in the lanes of a gang.
type Layout struct {
	// Lanes is 1 for scalar code. More than a register holds give a chain of operations others to run beside it.
	Lanes int
	// Along is the dimension in which the lanes lie. Flat lays them along the linear id instead.
	Along int
	Flat  bool
	// Unscalarised leaves each item's long vectors as they are.
	Unscalarised bool
}

// Candidate is a layout, with the cycles that each work-item is expected to take in it.
type Candidate struct {
	Layout
	Cycles float64
	// Streams is set when there are no loops, and all accesses follow the lanes.
	Streams bool
}

// Planner chooses the layouts of a kernel's item function.
type Planner struct {
	Facts
	Model  *model.Model
	Runner *pass.Runner
	// UsesSecondID is set when the code reads the global id of dimension 1.
	UsesSecondID bool
	// Waits is set when it has a loop that gives way. Its items then take turns, which more lanes would slow down.
	Waits bool
	// OnlyBlocks is set when all such loops are blocking calls that an item makes once. A gang then mostly goes on as a whole.
	OnlyBlocks bool
	// Analyse describes the function as it now is, for a layout.
	Analyse func(Layout) *access.Gang
}

var (
	scalarKernels = pass.NewSwitch("scalar-kernels")
	unscalarised  = pass.NewSwitch("unscalarised-vectors")
	wideGangs     = pass.NewSwitch("wide-gangs")
	turnedGangs   = pass.NewSwitch("turned-gangs")
	flatGangs     = pass.NewSwitch("flat-gangs")

	none = Candidate{Cycles: math.Inf(1)}
)

const (
	// A word's bits mask the widest gang, and the narrowest vector has 16 bytes.
	minLanes, maxLanes = 4, abi.MaxGang
	// Code takes time to compile and room in the caches. A layout that adds this many instructions must be twice as fast.
	instructionsWorthDoubling = 10000
	// Each lane has its own private arrays, however small the group. Past this, memory for one item might not do for a gang.
	maxPrivateBytesInLanes = 16 << 20
)

// Unvectorized returns the best layout that leaves an item's own vectors in one piece, of which scalar code is one.
// It is final if no gang of scalars can be expected to beat it, so that the vectors need not be taken apart to see.
func (p Planner) Unvectorized() (best Candidate, isFinal bool) {
	best, layout := none, Layout{Lanes: 1, Unscalarised: true}
	if p.SubGroupSize > 0 {
		return none, false
	}
	code := newProfile(p.Analyse(layout))
	if code.privateBytes > maxPrivateBytesInLanes {
		return p.price(code, Layout{Lanes: 1}), true
	}
	if !code.hasLongVectors || !p.Runner.Allows(unscalarised) {
		if !p.Waits && p.Runner.Allows(scalarKernels) {
			best = p.price(code, Layout{Lanes: 1})
		}
		return best, false
	}
	for ; layout.Lanes <= p.Model.MaxInterleaveCount; layout.Lanes *= 2 {
		best = cheaper(best, p.price(code, layout))
	}
	return best, best.Cycles <= p.bestWidth(Layout{}).Cycles
}

// Choose returns the layouts of a kernel's versions, in the order in which a group is offered to them. One is
// enough if the size of a group is known, or if the runtime may cut the range to suit it.
func (p Planner) Choose(unvectorized Candidate) []Candidate {
	if p.OnlyBlocks {
		return []Candidate{p.bestWidth(Layout{})}
	}
	if p.SubGroupSize > 0 || p.Waits { // a sub-group is a gang
		flat := p.SubGroupSize > 0 && p.LocalSize[1]*p.LocalSize[2] > 1 && p.LocalSize[0]%p.SubGroupSize != 0
		return []Candidate{{Layout: Layout{Lanes: cmp.Or(int(p.SubGroupSize), p.Model.Lanes), Flat: flat}}}
	}
	best := p.bestWidth(Layout{})
	if !p.SeesGroups && p.UsesSecondID && p.Runner.Allows(turnedGangs) {
		best = cheaper(best, p.bestWidth(Layout{Along: 1}))
	}
	if p.LocalSize[1]*p.LocalSize[2] > 1 && p.Runner.Allows(flatGangs) {
		best = cheaper(best, p.bestWidth(Layout{Flat: true}))
	}
	switch best = p.unlessItStarvesCores(cheaper(best, unvectorized), unvectorized); {
	case best == unvectorized || p.LocalSize[0] > 0:
	case p.SeesGroups && best.Lanes != p.Model.Lanes:
		return []Candidate{best, {Layout: Layout{Lanes: p.Model.Lanes}, Streams: best.Streams}}
	case p.IsBlock && p.UsesSecondID && best.Along == 0 && p.Runner.Allows(flatGangs): // a child's whole range may be a small tile
		if flat := p.bestWidth(Layout{Flat: true}); flat.Cycles < 2*best.Cycles {
			return []Candidate{{Layout: Layout{Lanes: best.Lanes, Flat: true}, Streams: best.Streams}, best}
		}
	default:
	}
	return []Candidate{best}
}

// unlessItStarvesCores wants twice the speed of scalar code from a gang whose items are heavy. A launch
// often has few of those, and the groups that are joined to fill a vector would each have had a core.
func (p Planner) unlessItStarvesCores(best, unvectorized Candidate) Candidate {
	if !p.SeesGroups && unvectorized.Lanes == 1 && unvectorized.Cycles > heavyItemCycles && 2*best.Cycles > unvectorized.Cycles {
		return unvectorized
	}
	return best
}

func (p Planner) bestWidth(layout Layout) Candidate {
	return p.bestWidthFor(newProfile(p.Analyse(layout)), layout)
}

func (p Planner) bestWidthFor(code *profile, layout Layout) Candidate {
	best, widest := none, p.Model.Lanes
	if (!p.Waits || p.OnlyBlocks) && p.Runner.Allows(wideGangs) {
		widest = min(maxLanes, p.Model.MaxInterleaveCount*widest, max(widest, int(p.Model.CacheBytes/max(code.privateBytes, 1))))
	}
	if p.OnlyBlocks {
		widest = min(widest, p.Model.MaxBlockingLanes)
	}
	if layout.Lanes = p.Model.Lanes; p.LocalSize[0] > 0 && p.LocalSize[0] < int64(layout.Lanes) {
		layout.Lanes = minLanes
	}
	for ; layout.Lanes <= widest; layout.Lanes *= 2 {
		best = cheaper(best, p.price(code, layout))
	}
	return best
}

func (p Planner) price(code *profile, layout Layout) Candidate {
	whole := code.estimateBody(code.root, layout.Lanes, layout.Lanes > 1)
	cycles, lanes := whole.cycles-whole.byLane, float64(layout.Lanes)
	if row := float64(p.LocalSize[0]); row > 0 { // whose last gang may have idle lanes
		if layout.Flat {
			row *= float64(p.LocalSize[1] * p.LocalSize[2])
		}
		cycles *= math.Ceil(row/lanes) * lanes / row
	}
	growth := float64(code.scalars)*max(lanes/float64(p.Model.Lanes), 1) - float64(code.instructions)
	if layout.Unscalarised || layout.Lanes == 1 {
		growth = float64(code.instructions) * (lanes - 1)
	} else if p.SeesGroups && p.LocalSize[0] == 0 && layout.Lanes > p.Model.Lanes {
		growth += float64(code.scalars) // for the version that serves narrower groups
	}
	row, hasShortRows := float64(rowLength), p.IsBlock && p.LocalSize[0] == 0
	if hasShortRows {
		row = childRowLength
	}
	// A wider gang leaves more lanes idle at the end of a row: half of them, on average. It also takes more
	// of them the slow way at a guard.
	lost := 0.5
	if code.hasGuards && len(code.root.loops) == 0 {
		lost++
	}
	cycles *= 1 + growth/instructionsWorthDoubling + max(lanes-float64(p.Model.Lanes), 0)*lost/row
	if hasShortRows && !p.Model.MasksAreFree { // and each of its further registers is stored under a mask there
		cycles += code.vectorStores * p.Model.Costs.MaskedStore * max(lanes/float64(p.Model.Lanes)-1, 0) * lanes / row
	}
	return Candidate{layout, (cycles + whole.byLane*(1+growth/instructionsWorthDoubling)) / lanes, len(code.root.loops) == 0 && !code.scatters}
}

// cheaper prefers the first.
func cheaper(a, b Candidate) Candidate {
	if b.Cycles < a.Cycles {
		return b
	}
	return a
}

// LoopsForScalarCode returns the loops of a gang's function that are quicker one lane after another.
func LoopsForScalarCode(gang *access.Gang) []*flow.Loop {
	if len(gang.Shapes.Graph.Loops) == 0 {
		return nil
	}
	code := newProfile(gang)
	return code.estimateBody(code.root, gang.Lanes, true).scalarLoops
}

// CyclesOf is what a gang is expected to take for a function.
func CyclesOf(gang *access.Gang) float64 {
	code := newProfile(gang)
	return code.estimateBody(code.root, gang.Lanes, true).cycles
}

// IsWorthDoubling compares the cycles of some instructions with those of code that does twice the work at once.
func IsWorthDoubling(single, double float64, instructions int) bool {
	const doubt = 0.1 // of the estimate
	return double*(1+doubt+float64(instructions)/instructionsWorthDoubling) < 2*single
}

// IsWorthSkipping reports whether some nodes take a gang longer to run for no lane than to branch around.
func IsWorthSkipping(m *model.Model, nodes []*flow.Node) bool {
	instructions := flow.InstructionsIn(nodes[:min(len(nodes), m.MaxUnskipped+1)])
	return len(instructions) > m.MaxUnskipped || slices.ContainsFunc(instructions, isRoot)
}
