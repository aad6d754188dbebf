package workgroup

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
	"brood/internal/contract/program"
)

// spinsPerYield is how many times a loop that may be waiting runs before it gives way. Most retries,
// such as those of a compare-and-swap, end sooner.
const spinsPerYield = 64

// waitingLoop is a loop that gives way.
type waitingLoop struct {
	*flow.Loop
	kind waitKind
	// latch is the branch that goes round, in whichever block it is by now.
	latch llvm.Value
	// failed and succeeded are variables, which say what its pipe calls have done in this iteration.
	failed, succeeded llvm.Value
}

// addYieldPoints makes each loop that can wait for another work-item, group or kernel give way.
func (it *item) addYieldPoints() error {
	graph, err := flow.Normalize(it.function)
	if err != nil {
		return err
	}
	it.hasLoops, it.keepsGangsWhole = len(graph.Loops) > 0, it.Lanes > 1 && it.onlyBlocks(graph)
	var waiting []*waitingLoop
	for _, loop := range graph.Loops {
		if it.canWait(graph, loop, it.hasSeparateBuffers()) {
			waiting = append(waiting, &waitingLoop{Loop: loop, kind: classifyWait(graph, loop), latch: loop.Latch().Block.Terminator()})
		} else if it.canWait(graph, loop, false) {
			it.needs |= program.SeparateBuffers
		}
		it.planRun(graph, loop) // which is easier before the loop has yield points
	}
	it.followFailures(graph, waiting)
	for _, loop := range slices.Backward(waiting) {
		if it.keepsGangsWhole {
			it.keepGangWhole(loop.Loop)
		}
		it.giveWayIn(loop)
	}
	it.waits = len(waiting) > 0
	return nil
}

// settleWaits replaces the calls that have only marked the parts of pipe calls, and tidies up.
func (it *item) settleWaits() error {
	for call := range it.function.Instructions() {
		switch call.CalleeName() {
		case shape.FailureHint:
			call.Replace(call.Operand(0))
		case plainSlotCall:
			it.Before(call)
			call.Replace(it.slotOf(call))
		}
	}
	return it.function.RunPasses("mem2reg,lower-expect,sccp,instsimplify,simplifycfg,adce", it.Machine)
}

// followFailures makes each hint set the flags. A failure counts for the innermost waiting loop, and a success for all around it.
func (it *item) followFailures(graph *flow.Graph, waiting []*waitingLoop) {
	for _, loop := range waiting {
		it.Before(loop.Header.Block.FirstAfterPhis())
		no := it.Context.Int(1).Zero()
		loop.failed, loop.succeeded = it.Variable(no.Type()), it.Variable(no.Type())
		it.Store(no, loop.failed)
		it.Store(no, loop.succeeded)
	}
	raise := func(flag, value llvm.Value) { it.Store(it.Or(it.Get(flag), value), flag) }
	for _, node := range graph.Nodes {
		for _, hint := range callsIn([]*flow.Node{node}, shape.FailureHint) {
			it.loopsOverPipes = it.loopsOverPipes || node.Loop != nil
			it.After(hint)
			isInnermost := true
			for _, loop := range slices.Backward(waiting) {
				if loop.Contains(node) {
					if isInnermost {
						raise(loop.failed, hint)
					}
					raise(loop.succeeded, it.Not(hint))
					isInnermost = false
				}
			}
		}
	}
}

// onlyBlocks reports whether the item waits just in a few retries, which no loop repeats. To keep its gang whole, each begins
// one more region, with a copy of all that follows.
func (it *item) onlyBlocks(graph *flow.Graph) bool {
	if !it.UsesPipes || it.SubGroupSize > 0 {
		return false
	}
	waiting := slices.DeleteFunc(slices.Clone(graph.Loops), func(loop *flow.Loop) bool { return !it.canWait(graph, loop, it.hasSeparateBuffers()) })
	return len(waiting) > 0 && len(waiting) < maxCopies &&
		!slices.ContainsFunc(waiting, func(loop *flow.Loop) bool { return loop.Parent != nil || classifyWait(graph, loop) != retries })
}

// keepGangWhole lets a gang whose lanes have all been served leave a retry loop by a uniform branch, so that the code after
// it needs no new mask. Lanes that are served without the others go on through a cut that waits for nobody.
func (it *item) keepGangWhole(loop *flow.Loop) {
	calls, latch := callsIn(loop.Nodes, plainReserveCall), loop.Latch()
	if len(calls) != 1 || len(loop.Exits) != 1 || !slices.Equal(loop.Exits[0].Predecessors, []*flow.Node{latch}) {
		return
	}
	const packetsOperand = 4
	exit, retry := loop.Exits[0].Block, latch.Block.Terminator()
	for _, phi := range exit.Phis() {
		phi.Replace(phi.Operand(0))
	}
	parted := rewrite.SplitBefore(it.Builder, retry, "parted")
	served := it.Cast(llvm.Trunc, it.Binary(llvm.LShr, calls[0], it.Int64(32)), it.Context.Int(32))
	it.Branch(rewrite.Likely(it.Builder, it.ICmp(llvm.EQ, served, calls[0].Operand(packetsOperand))), exit, parted)
	rewrite.SplitEdge(it.Builder, parted, exit, "served")
	it.callCut(subGroupBarrierCall)
}

// giveWayIn puts the yield points on a loop's back edge. An iteration in which all pipe calls fail gives way at once.
func (it *item) giveWayIn(loop *waitingLoop) {
	rewrite.SplitEdge(it.Builder, loop.latch.Block(), loop.Header.Block, "again")
	cutAt := func(name string) {
		it.Locate(loop.latch)
		it.callCut(name)
	}
	if loop.kind == retries {
		cutAt(blockCall)
		return
	}
	jump := it.Block().Terminator()
	counter := it.Variable(it.Context.Int(32))
	it.Before(loop.Header.Parent.Block.Terminator())
	it.Store(it.Int32(0), counter)

	goOn := rewrite.SplitBefore(it.Builder, jump, "spin")
	yield := func(when llvm.Value, cut string) {
		stop, rest := it.AddBlock("yield"), it.AddBlock("busy")
		it.Branch(rewrite.Likely(it.Builder, it.Not(when)), rest, stop)
		it.AtEnd(stop)
		cutAt(cut)
		it.Store(it.Int32(0), counter)
		it.Jump(goOn)
		it.AtEnd(rest)
	}
	spins := it.Add(it.Get(counter), it.Int32(1))
	it.Store(spins, counter)
	inVain, isDue := it.And(it.Get(loop.failed), it.Not(it.Get(loop.succeeded))), it.ICmp(llvm.UGE, spins, it.Int32(spinsPerYield))
	if loop.kind == idles {
		yield(inVain, blockCall)
		yield(isDue, yieldCall)
	} else {
		yield(it.Or(inVain, isDue), yieldCall)
	}
	it.Jump(goOn)
}

func callsIn(nodes []*flow.Node, name string) []llvm.Value {
	return slices.DeleteFunc(flow.InstructionsIn(nodes), func(call llvm.Value) bool { return call.CalleeName() != name })
}
