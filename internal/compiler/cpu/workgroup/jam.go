package workgroup

import (
	"cmp"
	"slices"

	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// jamRows lets a region of straight code run the gangs of several rows at once, an instruction of each in turn. Their
// chains of operations then overlap, and they share what does not depend on the row, such as a tile's column.
func (it *item) jamRows(r *region) error {
	height := it.LocalSize[1]
	if !it.regions.lockstep || it.Flat || it.Along != 0 || !it.UniformGroups || it.SubGroupSize > 0 || height < 2 || len(it.regions.all) == 1 ||
		len(r.shapes.Graph.Loops) > 0 || !canBeJammed(r.function) {
		return nil
	}
	cycles := plan.CyclesOf(it.gangOf(r.shapes))
	for rows := int64(2); rows <= it.Model.MaxJammedRows && height%rows == 0; rows *= 2 {
		jammed := &region{function: it.jam(r.function, rows/2)}
		if err := jammed.function.RunPasses("early-cse,instsimplify", it.Machine); err != nil {
			return err
		}
		if err := it.analyse(jammed); err != nil {
			return err
		}
		both := plan.CyclesOf(it.gangOf(jammed.shapes))
		if !plan.IsWorthDoubling(cycles, both, rewrite.Size(r.function)) {
			jammed.function.Erase()
			break
		}
		r.function.Erase()
		r.function, r.shapes, r.furtherRows, cycles = jammed.function, jammed.shapes, rows-1, both
	}
	return nil
}

// gangsInRow is 0 unless the local size is known.
func (it *item) gangsInRow() int64 {
	return roundUp(it.LocalSize[0], int64(it.Lanes)) / int64(it.Lanes)
}

func canBeJammed(function llvm.Value) bool {
	return !slices.ContainsFunc(slices.Collect(function.Instructions()), func(instruction llvm.Value) bool {
		_, isAccess := rewrite.AccessOf(instruction)
		opcode := instruction.Opcode()
		return opcode == llvm.Phi || opcode == llvm.Br && !instruction.Condition().IsNil() || opcode == llvm.Fence ||
			opcode == llvm.Call && instruction.IntrinsicName() == "" || isAccess && !rewrite.IsPlain(instruction)
	})
}

// jam makes a function that does a region's work for an item, and for the one that lies some rows below.
func (it *item) jam(function llvm.Value, distance int64) llvm.Value {
	jammed := rewrite.NewHelper(function, function.Name(), function.ContentType())
	it.AtEnd(jammed.AddBlock("rows"))
	upper, lower := map[llvm.Value]llvm.Value{}, map[llvm.Value]llvm.Value{}
	for i, parameter := range function.Parameters() {
		below := jammed.Parameter(i)
		switch i {
		case localIDParameter + 1, globalIDParameter + 1:
			below = it.Add(below, below.Type().Const(distance)).SetNoSignedWrap()
		case recordParameter:
			below = it.Advance(below, it.Int64(distance*it.gangsInRow()*it.recordStride()))
		}
		upper[parameter], lower[parameter] = jammed.Parameter(i), below
	}
	for block := function.Entry(); ; block = block.Successors()[0] {
		for instruction := block.First(); instruction != block.Terminator(); instruction = instruction.Next() {
			for _, copies := range []map[llvm.Value]llvm.Value{upper, lower} {
				copies[instruction] = rewrite.CloneWith(it.Builder, instruction, func(operand llvm.Value) llvm.Value { return cmp.Or(copies[operand], operand) })
				copies[instruction].DropAliasScopes() // which held within one work-item
			}
		}
		if len(block.Successors()) == 0 {
			it.ReturnVoid()
			return jammed
		}
	}
}
