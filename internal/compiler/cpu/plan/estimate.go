package plan

import (
	"math"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/pass"
)

// What the estimate assumes of the data, which no compiler can see.
const (
	// iterations is the length of any loop.
	iterations = 16
	// rowLength is the items from one edge of the data to the next. A gang on an edge takes the slow ways.
	// A child's range is mostly short.
	rowLength, childRowLength = 96, 12
	// heavyItemCycles make a work-item one of few, as where a program was written for a CPU's threads.
	heavyItemCycles = 1 << 14
	// mispredictedShare is how often a branch that data decides is guessed wrongly.
	mispredictedShare = 0.125
	// straggling is the share by which a divergent loop gets longer with each doubling of its lanes.
	straggling = 0.25
	// independence is the power of the lanes that decide apart: neighbours often go the same way.
	independence = 0.5
)

// ScalarLoops lets a loop run one lane after another within a gang.
var ScalarLoops = pass.NewSwitch("scalar-loops")

// estimate is the cycles that a gang takes for some code, with the loops in it that had better run in scalar code.
type estimate struct {
	cycles float64
	// byLane is the part of them in such loops, to which an idle lane adds nothing.
	byLane      float64
	scalarLoops []*flow.Loop
}

// estimateBody is the one estimate of cost. One lane means scalar code, which may be part of a gang's.
func (p *profile) estimateBody(b *body, lanes int, inGang bool) (e estimate) {
	costs, work := &p.Model.Costs, 0.0
	if b.loop == nil {
		work = costs.Branch
	}
	for _, op := range b.operations {
		work += p.workOf(op, lanes)
	}
	waits := b.waits[min(lanes-1, 1)]
	if lanes == 1 && b.isElementwise && (!inGang || !b.usesPrivate) {
		work, waits = 2*work/float64(p.Model.Lanes), chains{}
	}
	// Work hides waiting, but never all of it.
	exposed := min(1, work/costs.Window)
	if lanes > 1 && b.loop != nil { // vector instructions wait in a shorter queue, so the registers of one gang overlap better than iterations do
		exposed = math.Sqrt(exposed)
	}
	e.cycles = math.Hypot(work, max(waits.carried, waits.within*exposed))
	for _, loop := range b.loops {
		inner := p.estimateLoop(loop, lanes, inGang)
		e = estimate{e.cycles + inner.cycles, e.byLane + inner.byLane, append(e.scalarLoops, inner.scalarLoops...)}
	}
	return e
}

// workOf is the cycles for which an operation keeps the processor busy.
func (p *profile) workOf(op operation, lanes int) float64 {
	cycles := chanceOfAny(op.share, lanes) * op.cycles(lanes)
	if !op.inRegisters {
		return cycles
	}
	spilled := max(0, 1-float64(int64(p.Model.Registers)*p.Model.RegisterBytes())/float64(op.liveBytes*int64(lanes)))
	return cycles + cycles*spilled*spilled*p.Model.Costs.Spill // the first values to go are those least used
}

// estimateLoop takes the cheaper of running a loop in vectors and in one lane after another.
func (p *profile) estimateLoop(b *body, lanes int, inGang bool) estimate {
	costs, e := &p.Model.Costs, p.estimateBody(b, lanes, inGang)
	shareByLane := e.byLane / max(e.cycles, 1)
	if e.cycles = min(e.cycles*iterations, math.MaxFloat32); b.diverges {
		e.cycles = e.cycles*(1+straggling*math.Log2(float64(lanes))/float64(1+b.divergentDepth())) + costs.Misprediction
	}
	e.cycles *= chanceOfAny(b.share, lanes)
	e.byLane = shareByLane * e.cycles
	if lanes == 1 || b.needsGang || p.Unscalarised || !p.Runner.Allows(ScalarLoops) {
		return e
	}
	// Where data picks the lanes, neither the first turn nor the last can be foreseen.
	byLane, guesses := float64(lanes)*(p.estimateLoop(b, 1, true).cycles+2*b.share*costs.LoopedLane), 2*costs.Misprediction*(1-b.share)*chanceOfAny(b.share, lanes)
	if byLane+guesses < e.cycles {
		return estimate{byLane + guesses, byLane, []*flow.Loop{b.loop}}
	}
	return e
}

// divergentDepth counts the levels of divergent loops inside a body. The lanes that straggle in one are partly those of the next.
func (b *body) divergentDepth() (depth int) {
	for _, inner := range b.loops {
		if inner.diverges {
			depth = max(depth, 1+inner.divergentDepth())
		}
	}
	return depth
}

// chanceOfAny is how likely a gang is to run code that a share of the items does.
func chanceOfAny(share float64, lanes int) float64 {
	return 1 - math.Pow(1-share, math.Pow(float64(lanes), independence))
}
