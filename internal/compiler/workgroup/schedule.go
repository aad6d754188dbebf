package workgroup

import "brood/internal/compiler/llvm"

// runByItem lets each item have a place of its own at which it goes on. An item that has returned
// takes no part in later barriers. Items at yield points all get a turn, and if some still wait
// after that, so does the group. A barrier opens when every remaining item is at it.
func (d *driver) runByItem() {
	resume := d.fieldAddress(d.run.Parameter(groupParameter), resumeField)
	next := d.Variable(d.Context.Int(32))
	// The group gives way before any yield point has a second turn, even with barriers in between.
	lastYield := d.Variable(d.Context.Int(32))
	d.Store(d.Int32(0), lastYield)
	dispatch := d.AddBlock("dispatch")
	d.goTo(d.Cast(llvm.Trunc, d.Load(d.Context.Int(64), resume), d.Context.Int(32)), d.all[d.firstYield:], d.starts[0])

	d.AtEnd(dispatch)
	d.goTo(d.Get(next), d.all[1:], d.finish(statusDone))
	diverged := d.finish(statusDiverged)
	suspend := d.AddBlock("suspend")
	d.AtEnd(suspend)
	d.Store(d.Cast(llvm.ZExt, d.Get(next), d.Context.Int(64)), resume)
	d.Return(d.Int32(statusWaiting))

	for _, region := range d.all {
		d.AtEnd(d.starts[region.number])
		if region.number >= d.firstYield {
			d.Store(d.Int32(region.number), lastYield)
		}
		places := d.runItemsAt(region)
		if d.waits {
			yielding, atBarriers := d.AddBlock("yielding"), d.AddBlock("at.barriers")
			d.Branch(d.ICmp(llvm.UGE, places.highest, d.Int32(d.firstYield)), yielding, atBarriers)
			d.AtEnd(yielding)
			d.Store(places.nextYield, next)
			d.Branch(d.ICmp(llvm.UGT, places.nextYield, d.Get(lastYield)), dispatch, suspend)
			d.AtEnd(atBarriers)
		}
		d.Store(places.highest, next)
		d.Branch(d.ICmp(llvm.EQ, places.lowest, places.highest), dispatch, diverged)
	}
}

// places sums up where the items of a group are.
type places struct {
	// lowest leaves out the items that have returned, unless all have.
	lowest, highest llvm.Value
	// nextYield is the first yield point with items after the region that ran, going round.
	nextYield llvm.Value
}

// runItemsAt runs a region for the items that are at its start.
func (d *driver) runItemsAt(region *region) places {
	numbers := d.Context.Int(32).Vector(d.lanes)
	every := func(value int64) llvm.Value { return d.Splat(d.Int32(value), d.lanes) }
	start := func(value llvm.Value) llvm.Value {
		variable := d.Variable(numbers)
		d.Store(value, variable)
		return variable
	}
	// Subtracting makes the numbers that should not count wrap round to the largest.
	highest, lowest, nextYield := start(numbers.Zero()), start(numbers.AllOnes()), start(numbers.AllOnes())
	fold := func(intrinsic string, variable, value llvm.Value) {
		d.Store(d.IntrinsicOn(intrinsic, d.Get(variable), value), variable)
	}
	d.eachGang(func(g gang) {
		address := d.Advance(g.record, d.Int64(d.resumeAt.offset))
		at, here := numbers.Zero(), g.present
		if region.number > 0 {
			at = d.Load(numbers, address)
			here = d.ICmp(llvm.EQ, at, every(region.number))
		}
		run, ran := d.AddBlock("run"), d.AddBlock("ran")
		d.Branch(d.IntrinsicOn("llvm.vector.reduce.or", here), run, ran)
		d.AtEnd(run)
		d.Store(d.Select(here, numbers.Zero(), at), address)
		d.call(region, g, here)
		d.Jump(ran)

		d.AtEnd(ran)
		at = d.Load(numbers, address)
		fold("llvm.umax", highest, at)
		fold("llvm.umin", lowest, d.Sub(at, every(1)))
		yielding := d.ICmp(llvm.UGE, at, every(d.firstYield))
		fold("llvm.umin", nextYield, d.Select(yielding, d.Sub(at, every(region.number+1)), numbers.AllOnes()))
	})
	least := func(variable llvm.Value, subtracted int64) llvm.Value {
		return d.Add(d.IntrinsicOn("llvm.vector.reduce.umin", d.Get(variable)), d.Int32(subtracted))
	}
	return places{least(lowest, 1), d.IntrinsicOn("llvm.vector.reduce.umax", d.Get(highest)), least(nextYield, region.number+1)}
}
