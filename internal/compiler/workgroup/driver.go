package workgroup

import (
	"fmt"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// driver builds the function that runs a group: for each region, a loop over all gangs.
type driver struct {
	*item
	*regions
	run llvm.Value
	// size and origin are the group's size and its first global id.
	size, origin  [3]llvm.Value
	records       llvm.Value
	recordBytes   int64
	keptValues    llvm.Value
	keepingValues llvm.Value
	starts        []llvm.Block
}

// gang is the work-items that one call of a region runs.
type gang struct {
	index, record llvm.Value
	id            [3]llvm.Value
	// present has the lanes that lie within the group.
	present llvm.Value
}

func (it *item) drive(r *regions) *version {
	d := &driver{item: it, regions: r, recordBytes: roundUp(it.record.bytes, it.record.alignment)}
	d.run = it.newGroupFunction(fmt.Sprint(it.lanes), it.waits)
	group := d.run.Parameter(groupParameter)
	for i := range field(3) {
		origin := it.Add(it.read(group, globalOffsetField+i), it.Mul(it.read(group, groupIDField+i), it.read(group, enqueuedLocalSizeField+i)))
		d.origin[i] = it.Cast(llvm.Trunc, origin, it.idType())
		d.size[i] = it.Cast(llvm.Trunc, it.read(group, localSizeField+i), it.idType())
	}
	d.records = it.Advance(d.run.Parameter(frameParameter), it.read(group, localBytesField))
	v := &version{strategy: it.strategy, run: d.run, regions: len(r.all), waits: it.waits}
	if len(r.all) == 1 {
		v.fixedBytes = d.recordBytes // each gang is done before the next begins
	} else {
		v.itemBytes = roundUp(d.recordBytes, int64(it.lanes)) / int64(it.lanes)
	}
	if it.subGroupSize > 0 {
		d.skipSubGroupScratch(v)
	}

	d.keptValues, d.keepingValues = d.newKeptMemory(), d.newKeptMemory()
	for _, region := range r.all {
		d.starts = append(d.starts, it.AddBlock(fmt.Sprint("region", region.number)))
	}
	if r.lockstep {
		d.runInLockstep()
	} else {
		d.runByItem()
	}
	return v
}

// newKeptMemory returns memory that LLVM turns into registers once the regions are inlined.
func (d *driver) newKeptMemory() llvm.Value {
	memory := d.Variable(d.Context.Int(8).Array(int(d.kept.bytes)))
	memory.SetAlignment(max(d.kept.alignment, 1))
	return memory
}

// runInLockstep follows the one path through the regions that all items take.
func (d *driver) runInLockstep() {
	d.Jump(d.starts[0])
	done := d.finish(statusDone)
	for _, region := range d.all {
		d.AtEnd(d.starts[region.number])
		next := d.Advance(d.keepingValues, d.Int64(d.resumeAt.offset))
		d.Store(d.Int32(0), next)
		d.eachGang(rewrite.Size(region.function)*max(d.lanes/d.Lanes, 1) <= mostDuplicated, func(g gang) { d.call(region, g, g.present) })
		d.Copy(d.keptValues, d.keepingValues, d.kept.bytes, d.kept.alignment)
		d.goTo(d.Load(d.resumeAt.value, next), region.next, done)
	}
}

// finish adds a block that returns a status.
func (d *driver) finish(status int64) llvm.Block {
	current, block := d.Block(), d.AddBlock("finish")
	d.AtEnd(block)
	d.Return(d.Int32(status))
	d.AtEnd(current)
	return block
}

func (d *driver) goTo(number llvm.Value, among []*region, otherwise llvm.Block) {
	choice := d.Switch(number, otherwise)
	for _, region := range among {
		choice.AddCase(d.Int32(region.number), d.starts[region.number])
	}
}

// eachGang goes through the group in the order of the linear ids. It can duplicate the body, for
// whole gangs and for the end of a row.
func (d *driver) eachGang(duplicate bool, body func(gang)) {
	count := d.Variable(d.Context.Int(64))
	d.Store(d.Int64(0), count)
	rewrite.For(d.Builder, d.size[2], 1, func(z llvm.Value) {
		rewrite.For(d.Builder, d.size[1-d.along], 1, func(row llvm.Value) {
			d.alongRow(duplicate, func(x, present llvm.Value) {
				index, record := d.Get(count), d.records
				if len(d.all) > 1 {
					record = d.Advance(record, d.Mul(index, d.Int64(d.recordBytes)))
				}
				id := [3]llvm.Value{row, row, z}
				id[d.along] = x
				body(gang{index, record, id, present})
				d.Store(d.Add(index, d.Int64(1)), count)
			})
		})
	})
}

// mostDuplicated is the size of the largest region, in instructions, that gets a copy without a
// mask for whole gangs. In a larger one the mask costs little, and compiling it again a lot.
const mostDuplicated = 600

func (d *driver) alongRow(duplicate bool, body func(x, present llvm.Value)) {
	width, lanes := d.size[d.along], int64(d.lanes)
	masked := func(x llvm.Value) {
		numbers := make([]llvm.Value, lanes)
		for lane := range lanes {
			numbers[lane] = d.idType().Const(lane)
		}
		body(x, d.ICmp(llvm.SLT, llvm.ConstVector(numbers), d.Splat(d.Sub(width, x), d.lanes)))
	}
	if lanes == 1 || !duplicate {
		rewrite.For(d.Builder, width, lanes, masked)
		return
	}
	whole := d.And(width, width.Type().Const(-lanes))
	rewrite.When(d.Builder, d.ICmp(llvm.SGT, whole, whole.Type().Zero()), func() {
		rewrite.For(d.Builder, whole, lanes, func(x llvm.Value) { body(x, d.Context.Int(1).Vector(d.lanes).AllOnes()) })
	})
	rewrite.When(d.Builder, d.ICmp(llvm.NE, whole, width), func() { masked(whole) })
}

func (d *driver) call(region *region, g gang, mask llvm.Value) {
	arguments := append(d.run.Parameters(), g.record, d.keptValues, d.keepingValues, d.idType().Zero())
	arguments = append(arguments, g.id[:]...)
	for i, id := range g.id {
		arguments = append(arguments, d.Add(d.origin[i], id))
	}
	if d.lanes > 1 {
		arguments = append(arguments, mask)
	}
	d.Call(region.function, arguments...)
}
