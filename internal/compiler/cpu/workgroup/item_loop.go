package workgroup

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

const (
	// maxInlinedLoops bounds the loops in one function, as the time that LLVM's loop passes take
	// grows with the square of their number.
	maxInlinedLoops = 6
	// maxDuplicatedRegions is the largest kernel whose regions get a second copy, without a mask, for full gangs.
	maxDuplicatedRegions = 24
)

// itemLoop builds the work-item loop that takes all gangs of a group through one region.
type itemLoop struct {
	*driver
	region *region
	// parameters are those of the region that are the same for all gangs, but for the record.
	parameters []llvm.Value
	// size and origin are the group's size and its first global id.
	size, origin [3]llvm.Value
	records      llvm.Value
}

// gang is the work-items that one call of a region runs.
type gang struct {
	index, record llvm.Value
	id            [3]llvm.Value
	// present has the lanes that lie within the group.
	present llvm.Value
}

// loopOver builds a work-item loop, whose body returns some 32-bit results, and calls it.
func (d *driver) loopOver(region *region, results int, body func(*itemLoop) []llvm.Value) []llvm.Value {
	caller, arguments := d.Block(), append(d.run.Parameters(), d.keptValues, d.keepingValues)
	returned := d.Context.Int(32).Array(results).Poison()
	function := rewrite.NewHelper(d.run, region.function.Name()+".items",
		llvm.FunctionType(returned.Type(), slices.Repeat([]llvm.Type{d.pointerType()}, len(arguments))...))
	if len(d.all) > maxInlinedLoops {
		function.Attributes().Remove("alwaysinline")
		function.Attributes().Add("noinline")
		d.promiseParameters(function)
		function.ParameterAttributes(frameParameter).Remove("noalias") // saved pointers lead into it
		for i := frameParameter + 1; i < len(arguments); i++ {
			function.ParameterAttributes(i).Add("noalias")
			function.ParameterAttributes(i).SetInt("dereferenceable", max(d.kept.bytes, 1))
		}
	}
	d.AtEnd(function.AddBlock("entry"))
	for i, result := range body(d.newItemLoop(region, function.Parameters())) {
		returned = d.With(returned, result, i)
	}
	d.Return(returned)
	d.AtEnd(caller)

	call, values := d.Call(function, arguments...), make([]llvm.Value, results)
	for i := range values {
		values[i] = d.Extract(call, i)
	}
	return values
}

func (d *driver) newItemLoop(region *region, parameters []llvm.Value) *itemLoop {
	s := &itemLoop{driver: d, region: region, parameters: parameters}
	group := parameters[groupParameter]
	for i := range field(3) {
		origin := d.Add(d.read(group, globalOffsetField+i), d.Mul(d.read(group, groupIDField+i), d.read(group, enqueuedLocalSizeField+i)))
		s.origin[i] = d.Cast(llvm.Trunc, origin, d.idType())
		s.size[i] = d.Cast(llvm.Trunc, d.read(group, localSizeField+i), d.idType())
	}
	if one := d.idType().Const(1); d.Flat {
		s.size = [3]llvm.Value{d.Mul(s.size[0], d.Mul(s.size[1], s.size[2])), one, one}
	}
	s.records = d.Advance(parameters[frameParameter], d.read(group, localBytesField))
	if d.SubGroupSize > 0 {
		s.skipSubGroupScratch()
	}
	return s
}

func (it *item) deservesTwoCopies(r *region) bool {
	size := rewrite.Size(r.function)
	if !it.UsesPipes { // else much of the code ranks the active lanes, and the copy loses that
		size *= max(it.Lanes/it.Model.Lanes, 1)
	}
	return it.Lanes > 1 && !it.IsLean && len(it.regions.all) <= maxDuplicatedRegions && size <= it.Model.MaxDuplicated
}

// eachGang goes through the group row by row. It can build the body twice, for
// full gangs and for the end of a row.
func (s *itemLoop) eachGang(twice bool, body func(gang)) {
	count := s.VariableOf(s.Int64(0))
	s.eachRow(func(row, z llvm.Value) {
		s.alongRow(twice, func(x, present llvm.Value) {
			g := s.newGang(s.Get(count), x, row, z, present)
			body(g)
			s.Store(s.Add(g.index, s.Int64(1)), count)
		})
		s.Store(s.Add(s.Get(count), s.Int64(s.region.furtherRows*s.gangsInRow())), count)
	})
}

func (s *itemLoop) newGang(index, x, row, z, present llvm.Value) gang {
	g := gang{index, s.records, [3]llvm.Value{row, row, z}, present}
	g.id[s.Along] = x
	if len(s.all) > 1 {
		g.record = s.Advance(s.records, s.Mul(index, s.Int64(s.recordBytes)))
	}
	return g
}

// eachCoherentRun takes the full gangs from one change of a guard to the next through the region's coherent copy,
// and any other through the region. Of gangs that do nothing, one runs, to save what the group shares.
func (s *itemLoop) eachCoherentRun() {
	t, width, word := s.idType(), s.size[s.Along], s.Context.Int(64)
	lanes, full, before := t.Const(int64(s.Lanes)), s.Context.Int(1).Vector(s.Lanes).AllOnes(), s.VariableOf(s.Int64(0))
	gangsIn := func(items llvm.Value) llvm.Value { return s.Resize(s.Binary(llvm.UDiv, items, lanes), word, false) }
	s.eachRow(func(row, z llvm.Value) {
		at := func(x llvm.Value) gang { return s.newGang(s.Add(s.Get(before), gangsIn(x)), x, row, z, full) }
		next, again, done := s.VariableOf(t.Zero()), s.AddBlock("run"), s.AddBlock("row.done")
		s.Jump(again)
		s.AtEnd(again)
		x := s.Get(next)
		survey := s.Call(s.region.coherent.survey, s.arguments(at(x))...)
		agreeing := s.IntrinsicOn("llvm.umin", s.Cast(llvm.Trunc, s.Extract(survey, agreeingResult), t), s.Sub(s.Sub(width, x), t.Const(1)))
		length := s.And(s.Add(agreeing, t.Const(1)), t.Const(-int64(s.Lanes)))
		rewrite.If(s.Builder, rewrite.Likely(s.Builder, s.ICmp(llvm.NE, length, t.Zero())), func() []llvm.Value {
			rewrite.For(s.Builder, s.Select(s.Extract(survey, idleResult), lanes, length), int64(s.Lanes), func(offset llvm.Value) {
				arguments := s.arguments(at(s.Add(x, offset).SetNoSignedWrap()))
				for i := firstOutcome; i < survey.Type().Len(); i++ {
					arguments = append(arguments, s.Extract(survey, i))
				}
				s.Call(s.region.coherent.copy.function, append(arguments, full)...)
			}).RequestUnrolling(1)
			return nil
		}, func() []llvm.Value {
			if constant, ok := width.Int(); ok && constant%int64(s.Lanes) == 0 {
				s.call(at(x), full)
			} else {
				s.call(at(x), s.presentFrom(x))
			}
			return nil
		})
		s.Store(s.Add(x, s.IntrinsicOn("llvm.umax", length, lanes)).SetNoSignedWrap(), next)
		s.Branch(s.ICmp(llvm.SLT, s.Get(next), width), again, done)
		s.AtEnd(done)
		s.Store(s.Add(s.Get(before), gangsIn(s.Add(width, t.Const(int64(s.Lanes-1))))), before)
	})
}

// eachRow is one loop over both outer dimensions, as each loop costs time to compile.
func (s *itemLoop) eachRow(body func(row, z llvm.Value)) {
	t, height := s.idType(), s.size[1-s.Along]
	rows, planes := s.VariableOf(t.Zero()), s.VariableOf(t.Zero())
	rewrite.For(s.Builder, s.Mul(height, s.size[2]), 1+s.region.furtherRows, func(llvm.Value) {
		row, z := s.Get(rows), s.Get(planes)
		body(row, z)
		next := s.Add(row, t.Const(1+s.region.furtherRows))
		wraps := s.ICmp(llvm.EQ, next, height)
		s.Store(s.Select(wraps, t.Zero(), next), rows)
		s.Store(s.Add(z, s.Cast(llvm.ZExt, wraps, t)), planes)
	})
}

func (s *itemLoop) alongRow(twice bool, body func(x, present llvm.Value)) {
	width, lanes := s.size[s.Along], int64(s.Lanes)
	masked := func(x llvm.Value) { body(x, s.presentFrom(x)) }
	unmasked := func(x llvm.Value) { body(x, s.Context.Int(1).Vector(s.Lanes).AllOnes()) }
	if constant, ok := width.Int(); ok && constant%lanes == 0 {
		latch := rewrite.For(s.Builder, width, lanes, unmasked)
		if constant > s.Model.MaxUnrolledGangs*lanes && s.reachesBuffers() {
			latch.RequestUnrolling(1)
		}
		return
	}
	if !twice {
		rewrite.For(s.Builder, width, lanes, masked)
		return
	}
	full := s.And(width, width.Type().Const(-lanes))
	rewrite.When(s.Builder, s.ICmp(llvm.SGT, full, full.Type().Zero()), func() {
		rewrite.For(s.Builder, full, lanes, unmasked)
	})
	rewrite.When(s.Builder, s.ICmp(llvm.NE, full, width), func() { masked(full) })
}

// presentFrom has the lanes that lie within the row, for a gang that starts at some id.
func (s *itemLoop) presentFrom(x llvm.Value) llvm.Value {
	numbers := make([]llvm.Value, s.Lanes)
	for lane := range numbers {
		numbers[lane] = s.idType().Const(int64(lane))
	}
	return s.ICmp(llvm.SLT, llvm.ConstVector(numbers), s.Splat(s.Sub(s.size[s.Along], x), s.Lanes))
}

// reachesBuffers guesses that a region which reads the arguments goes on to access buffers.
func (s *itemLoop) reachesBuffers() bool {
	return s.region.function.Parameter(argumentsParameter).HasUsers()
}

// call runs the region for some lanes of a gang.
func (s *itemLoop) call(g gang, mask llvm.Value) {
	arguments := s.arguments(g)
	if s.Lanes > 1 {
		arguments = append(arguments, mask)
	}
	s.Call(s.region.function, arguments...)
}

// arguments are those of the region for a gang's first item.
func (s *itemLoop) arguments(g gang) []llvm.Value {
	arguments := slices.Insert(slices.Clone(s.parameters), recordParameter, g.record)
	arguments = append(append(arguments, s.idType().Zero()), g.id[:]...)
	for i, id := range g.id {
		if s.Flat {
			id = id.Type().Zero()
		}
		arguments = append(arguments, s.Add(s.origin[i], id))
	}
	return arguments
}
