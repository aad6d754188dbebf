package workgroup

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// runByItem lets each item have a place of its own at which it goes on. An item that has returned
// takes no part in later barriers. Items at sub-group barriers and yield points all get a turn, and
// if some still wait after that, so does the group. A barrier opens when every remaining item is at it.
func (d *driver) runByItem() {
	resume := d.fieldAddress(d.run.Parameter(groupParameter), resumeField)
	next := d.Variable(d.Context.Int(32))
	// The group gives way before any yield point has a second turn, even with barriers in between.
	lastYield := d.Variable(d.Context.Int(32))
	d.Store(d.Int32(0), lastYield)
	takingTurns := d.all[d.firstSubGroupBarrier:]
	d.goTo(d.Cast(llvm.Trunc, d.Load(d.Context.Int(64), resume), d.Context.Int(32)), takingTurns, d.starts[0])

	dispatch, suspend, diverged := d.AddBlock("dispatch"), d.AddBlock("suspend"), d.finish(statusDiverged)
	d.AtEnd(dispatch)
	d.goTo(d.Get(next), d.all[1:], d.finish(statusDone))
	d.AtEnd(suspend)
	d.Store(d.Cast(llvm.ZExt, d.Get(next), d.Context.Int(64)), resume)
	d.Return(d.Int32(statusWaiting))

	for _, region := range d.all {
		d.AtEnd(d.starts[region.number])
		if region.number >= d.firstYield {
			d.Store(d.Int32(region.number), lastYield)
		}
		places := d.runItemsAt(region)
		if len(takingTurns) > 0 {
			inTurn, atBarriers := d.AddBlock("in.turn"), d.AddBlock("at.barriers")
			d.Branch(d.ICmp(llvm.UGE, places.highest, d.Int32(d.firstSubGroupBarrier)), inTurn, atBarriers)
			d.AtEnd(inTurn)
			d.Store(places.nextTurn, next)
			isYield := d.ICmp(llvm.UGE, places.nextTurn, d.Int32(d.firstYield))
			d.Branch(d.And(isYield, d.ICmp(llvm.ULE, places.nextTurn, d.Get(lastYield))), suspend, dispatch)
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
	// nextTurn is the first sub-group barrier or yield point with items after the region that ran,
	// going round.
	nextTurn llvm.Value
}

func (d *driver) placesType() llvm.Type { return d.Context.Int(32).Vector(d.lanes) }

func (d *driver) placesOf(record llvm.Value) llvm.Value {
	return d.Advance(record, d.Int64(d.resumeAt.offset))
}

func (d *driver) every(number int64) llvm.Value { return d.Splat(d.Int32(number), d.lanes) }

// runItemsAt runs a region for the items that are at its start.
func (d *driver) runItemsAt(region *region) places {
	numbers := d.placesType()
	start := func(value llvm.Value) llvm.Value {
		variable := d.Variable(numbers)
		d.Store(value, variable)
		return variable
	}
	// Subtracting makes the numbers that should not count wrap round to the largest.
	highest, lowest, nextTurn := start(numbers.Zero()), start(numbers.AllOnes()), start(numbers.AllOnes())
	fold := func(intrinsic string, variable, value llvm.Value) {
		d.Store(d.IntrinsicOn(intrinsic, d.Get(variable), value), variable)
	}
	d.eachGang(false, func(g gang) {
		d.runLanesAt(region, g)
		at := d.Load(numbers, d.placesOf(g.record))
		fold("llvm.umax", highest, at)
		fold("llvm.umin", lowest, d.Sub(at, d.every(1)))
		takesTurns := d.ICmp(llvm.UGE, at, d.every(d.firstSubGroupBarrier))
		fold("llvm.umin", nextTurn, d.Select(takesTurns, d.Sub(at, d.every(region.number+1)), numbers.AllOnes()))
	})
	least := func(variable llvm.Value, subtracted int64) llvm.Value {
		return d.Add(d.IntrinsicOn("llvm.vector.reduce.umin", d.Get(variable)), d.Int32(subtracted))
	}
	return places{least(lowest, 1), d.IntrinsicOn("llvm.vector.reduce.umax", d.Get(highest)), least(nextTurn, region.number+1)}
}

// runLanesAt marks the lanes that run as returned. Those that stop elsewhere overwrite that.
func (d *driver) runLanesAt(region *region, g gang) {
	returned := d.placesType().Zero()
	at, here := returned, g.present
	if region.number > 0 {
		at = d.Load(d.placesType(), d.placesOf(g.record))
		here = d.ICmp(llvm.EQ, at, d.every(region.number))
	}
	runs := d.IntrinsicOn("llvm.vector.reduce.or", here)
	if region.number >= d.firstSubGroupBarrier && region.number < d.firstYield {
		runs = d.And(runs, d.subGroupIsReady(region, g))
	}
	rewrite.When(d.Builder, runs, func() {
		d.Store(d.Select(here, returned, at), d.placesOf(g.record))
		d.call(region, g, here)
	})
}
