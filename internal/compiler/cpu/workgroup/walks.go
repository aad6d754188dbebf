package workgroup

import (
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// In a walk, each lane goes along a row of its own. Several steps of it are one access for each lane.

func (it *item) unrollRowWalks(r *region) error {
	if err := it.evenOutWalks(r); err != nil {
		return err
	}
	gang, found := it.gangOf(r.shapes), false
	for _, loop := range r.shapes.Graph.Loops {
		if steps := gang.WalkSteps(loop); steps > 0 && !r.shapes.IsDivergent(loop) {
			loop.Header.Block.Terminator().RequestUnrolling(steps)
			found = true
		}
	}
	if !found {
		return nil
	}
	if err := r.function.RunPasses(unrollFully+",simplifycfg,early-cse", it.Machine); err != nil {
		return err
	}
	return it.analyse(r)
}

func (it *item) evenOutWalks(r *region) error {
	if it.Unscalarised {
		return nil
	}
	var headers []llvm.Block
	for _, loop := range plan.UnevenWalks(it.gangOf(r.shapes)) {
		headers = append(headers, loop.Header.Block)
	}
	for _, header := range headers {
		it.peelCommonSteps(r.shapes.Graph.Node(header).Loop)
		if err := it.analyse(r); err != nil {
			return err
		}
	}
	return nil
}

// peelCommonSteps puts a uniform copy before a loop, for the iterations before any lane's last.
func (it *item) peelCommonSteps(loop *flow.Loop) {
	body, before := loop.Header.Block, loop.Header.Parent.Block
	count, _ := loop.Count()
	wide := it.Context.Int(64)
	it.Before(before.Terminator())
	it.Locate(body.Terminator())
	steps := it.Sub(it.Sub(count.Bound, count.Start), count.Start.Type().Const(1))
	steps = it.Select(it.ICmp(count.GoesOn, count.Start, count.Bound), it.Resize(steps, wide, false), wide.Zero())
	steps = shape.LeastOfLanes(it.Builder, steps, it.Lanes)

	even, uneven := body.Function().AddBlock("even"), body.Function().AddBlock("uneven")
	before.Terminator().Erase()
	it.AtEnd(before)
	it.Branch(it.ICmp(llvm.NE, steps, wide.Zero()), even, body)
	it.AtEnd(even)
	copyOf := it.copyLoop(loop, even, uneven)

	common := copyOf(body.Value()).AsBlock()
	it.Before(common.First())
	taken := it.Phi(wide)
	common.Terminator().Erase()
	it.AtEnd(common)
	it.Locate(body.Terminator())
	next := it.Add(taken, wide.Const(1))
	taken.AddIncoming(wide.Zero(), even)
	taken.AddIncoming(next, common)
	it.Branch(it.ICmp(llvm.NE, next, steps), common, uneven)
	it.AtEnd(uneven)
	it.Jump(body)
	for _, phi := range body.Phis() {
		phi.AddIncoming(copyOf(phi.Incoming(body)), uneven)
	}
}
