package workgroup

import (
	"fmt"
	"math"
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
	"brood/internal/contract/abi"
)

// A run is a copy of a loop in which every plain pipe call succeeds. Before each iteration the item asks how many packets
// its leases cover, and takes that many steps in the copy: with no test and no call, and in vectors if LLVM can. Each step
// stores the committed positions, so that a fault loses nothing and others need not wait for the run's end.

// These are in builtin/library/cpu/lease.h and pipe.cl.
const (
	plainReserveCall = attribute.GangOncePrefix + "reserve_some"
	plainCommitCall  = attribute.GangOncePrefix + "commit"
	windowCall       = attribute.GangOncePrefix + "window"
	isBlockedCall    = attribute.GangOncePrefix + "is_blocked"
	leasedSlotCall   = attribute.GangOncePrefix + "leased_slot"
	plainSlotCall    = "__brood_plain_slot"
)

const (
	// cursorCall returns its operand, and marks it as the address of a committed position until the run is vectorized.
	cursorCall = "brood.cursor"
	// maxRunPackets bounds how long another user of an end waits for its lease.
	maxRunPackets = 4096
	// maxRunEnds bounds the tests of whether two ends are the same, whose number grows with the square.
	maxRunEnds = 8
)

// pipeEnd is a pipe's handle, and a constant of enum brood_pipe_end.
type pipeEnd struct{ pipe, which llvm.Value }

// endOfCall reads the operands of a reservation or commit.
func endOfCall(call llvm.Value) pipeEnd { return pipeEnd{call.Operand(1), call.Operand(2)} }

// site is a plain call in a loop.
type site struct {
	pipeEnd
	reserve llvm.Value
	// retry is the loop that makes it a blocking call, if any.
	retry *flow.Loop
	// entry is the block from which the call, with its retries, is made.
	entry llvm.Block
}

// window is what a run may use of one end.
type window struct {
	// sites counts the calls. If some iterations skip one, each call tests the window.
	sites         int64
	isConditional bool
	// cut is the yield point at which the item waits for the window before it begins an iteration, if any.
	cut           string
	count, slot   llvm.Value
	cursor, start llvm.Value
	// used is a variable.
	used llvm.Value
}

// run is a loop that gets one.
type run struct {
	*item
	loop    *flow.Loop
	sites   []*site
	ends    []pipeEnd
	windows map[pipeEnd]*window
	// latch is the branch whose successor of the index goesRound leads to the next iteration.
	latch     llvm.Value
	goesRound int
}

func (it *item) addRuns() {
	for _, r := range it.runs {
		r.build()
	}
}

func (r *run) build() {
	scoped := r.markRingAccesses()
	calls := slices.DeleteFunc(flow.InstructionsIn(r.loop.Nodes), func(call llvm.Value) bool { return call.Opcode() != llvm.Call })
	copies := r.prepareForCloning()
	body := rewrite.SplitBefore(r.Builder, r.loop.Header.Block.First(), "step")
	steps, start := r.openWindows(), r.AddBlock("run")
	r.Branch(r.ICmp(llvm.NE, steps, r.Int64(0)), start, body)

	r.AtEnd(start)
	step := r.beginRun()
	again := r.latch.Block().Successors()[r.goesRound].Value()
	copies[again] = again
	rewrite.CloneFrom(r.Builder, body, copies)
	for _, s := range r.sites {
		r.testWindow(s, copies[s.entry.Value()].AsBlock())
	}
	for _, call := range calls {
		r.succeed(copies[call])
	}
	r.closeLoop(copies[r.latch], copies[body.Value()].AsBlock(), step, steps)
	for _, instruction := range scoped {
		instruction.DropAliasScopes()
	}
}

// prepareForCloning passes all values between the loop's blocks through variables, so that the run and the loop can jump
// into each other. It returns what the two share.
func (r *run) prepareForCloning() map[llvm.Value]llvm.Value {
	shared := map[llvm.Value]llvm.Value{}
	var blocks []llvm.Block
	for _, node := range r.loop.Nodes {
		blocks = append(blocks, node.Block)
	}
	for _, s := range r.sites {
		if s.retry != nil {
			s.entry = s.retry.Header.Block
			continue
		}
		s.entry = rewrite.SplitBefore(r.Builder, s.reserve, "call")
		r.Jump(s.entry)
		blocks = append(blocks, s.entry)
	}
	for _, node := range slices.Concat(r.loop.Nodes, r.loop.Exits) {
		for _, phi := range node.Block.Phis() {
			rewrite.DemotePhi(r.Builder, phi, func(from llvm.Block) llvm.Value {
				if node == r.loop.Header && from != node.Parent.Block { // the run goes round without the yield points
					return r.latch
				}
				return from.Terminator()
			})
		}
	}
	for _, block := range blocks {
		for _, instruction := range slices.Collect(block.Instructions()) {
			if slices.ContainsFunc(instruction.Users(), func(user llvm.Value) bool { return user.Block() != block }) {
				rewrite.Demote(r.Builder, instruction)
			}
		}
	}
	for _, exit := range r.loop.Exits {
		shared[exit.Block.Value()] = exit.Block.Value()
	}
	for _, variable := range rewrite.VariablesOf(r.function) {
		shared[variable] = variable
	}
	return shared
}

// openWindows returns how many steps the run can take.
func (r *run) openWindows() llvm.Value {
	module, steps := r.function.Module(), r.Int64(maxRunPackets)
	ask := r.AddBlock("windows")
	r.Jump(ask)
	r.AtEnd(ask)
	for i, end := range r.ends {
		w := r.windows[end]
		w.count = r.Call(module.Function(windowCall), r.context(), end.pipe, end.which)
		if w.cut != "" {
			r.awaitWindow(end, ask)
		}
		if !w.isConditional {
			steps = r.IntrinsicOn("llvm.umin", steps, r.Binary(llvm.UDiv, w.count, r.Int64(w.sites)))
		}
		for _, earlier := range r.ends[:i] {
			if earlier.which == end.which {
				steps = r.Select(r.ICmp(llvm.EQ, earlier.pipe, end.pipe), r.Int64(0), steps)
			}
		}
	}
	return steps
}

func (r *run) awaitWindow(end pipeEnd, ask llvm.Block) {
	w := r.windows[end]
	waits := r.ICmp(llvm.EQ, w.count, r.Int64(0))
	if w.cut == stopCall {
		waits = r.And(waits, r.ICmp(llvm.EQ, r.read(r.parameter(groupParameter), givesWayField), r.Int64(0)))
	}
	rewrite.When(r.Builder, waits, func() {
		block, open := r.AddBlock("block"), r.AddBlock("unleased")
		r.Branch(r.Call(r.function.Module().Function(isBlockedCall), r.context(), end.pipe, end.which), block, open)
		r.AtEnd(block)
		r.callCut(w.cut)
		r.Jump(ask)
		r.AtEnd(open)
	})
}

// slotOf implements a call of plainSlotCall that is in no run.
func (it *item) slotOf(call llvm.Value) llvm.Value {
	return it.And(call.Operand(2), it.Int64(math.MaxUint32))
}

// beginRun returns the variable that counts the steps.
func (r *run) beginRun() llvm.Value {
	mark := r.function.Module().Declare(cursorCall, llvm.FunctionType(r.pointerType(), r.pointerType()))
	for _, end := range r.ends {
		w := r.windows[end]
		which, _ := end.which.Int()
		w.cursor = r.Call(mark, r.Advance(end.pipe, r.Int64(which*abi.PipeEndBytes)))
		w.start, w.used = r.Load(r.Context.Int(64), w.cursor), r.VariableOf(r.Int64(0))
		w.slot = r.Call(r.function.Module().Function(leasedSlotCall), end.pipe, end.which)
	}
	if slices.ContainsFunc(r.ends, func(end pipeEnd) bool { return !r.windows[end].isConditional }) {
		r.noteProgress()
	}
	return r.VariableOf(r.Int64(0))
}

func (r *run) noteProgress() {
	r.Store(r.Int32(1), r.Advance(r.context(), r.Int64(abi.ContextProgressed)))
}

// testWindow makes a call whose window is used up go on in the loop itself.
func (r *run) testWindow(s *site, copied llvm.Block) {
	if w := r.windows[s.pipeEnd]; w.isConditional {
		call := rewrite.SplitBefore(r.Builder, copied.First(), "covered")
		r.Branch(rewrite.Likely(r.Builder, r.ICmp(llvm.ULT, r.Get(w.used), w.count)), call, s.entry)
	}
}

// succeed replaces an instruction of the run, if it is part of a pipe call.
func (r *run) succeed(call llvm.Value) {
	r.Before(call)
	switch call.CalleeName() {
	case plainReserveCall:
		call.Replace(r.Int64(1 << 32))
	case shape.FailureHint:
		call.Replace(call.Type().Zero())
	case plainSlotCall:
		w := r.windows[pipeEnd{call.Operand(0), call.Operand(1)}]
		call.Replace(r.Add(w.slot, r.Get(w.used)).SetNoSignedWrap())
	case plainCommitCall:
		end := endOfCall(call)
		w := r.windows[end]
		used := r.Add(r.Get(w.used), r.Int64(1)).SetNoSignedWrap()
		r.Store(used, w.used)
		r.setScope(r.Store(r.Add(w.start, used), w.cursor), fmt.Sprint("cursor", slices.Index(r.ends, end)))
		if w.isConditional {
			r.noteProgress()
		}
		call.Erase()
	}
}

// closeLoop joins the test of the steps to the latch's own, since LLVM vectorizes all of a loop only if it has one exit.
func (r *run) closeLoop(latch llvm.Value, first llvm.Block, step, steps llvm.Value) {
	r.Before(latch)
	next := r.Add(r.Get(step), r.Int64(1)).SetNoSignedWrap()
	r.Store(next, step)
	again := r.ICmp(llvm.ULT, next, steps)
	if condition := latch.Condition(); !condition.IsNil() {
		if r.goesRound != 0 {
			condition = r.Not(condition)
		}
		again = r.And(condition, again)
	}
	end := rewrite.SplitBefore(r.Builder, latch, "run.end")
	r.Branch(again, first, end)
	// A shallow pipe would not fill several vectors.
	r.Block().Terminator().RequestInterleaving(1)
}
