package access

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

const (
	// longestUnrolled is the most instructions in a loop that is worth its copies.
	longestUnrolled = 40
	// A walk moves as many scalars at once as make these bytes, within these bounds.
	bytesOfAWalk           = 16
	fewestSteps, mostSteps = 4, 8
)

// MarkRowWalks asks LLVM to unroll each short loop in which the lanes walk along rows of their own, as
// in a[item * width + i]. Merge then moves several steps at once. It reports whether there was any.
func (g *Gang) MarkRowWalks() bool {
	found := false
	for _, loop := range g.Shapes.Graph.Loops {
		block := loop.Header.Block
		body := slices.Collect(block.Instructions())
		if len(loop.Nodes) > 1 || len(body) > longestUnrolled || g.Shapes.IsDivergent(loop) {
			continue
		}
		steps := int64(0)
		for _, instruction := range body {
			f, ok := g.ViewOf(instruction)
			if !(ok && rewrite.IsPlain(instruction)) && TouchesMemory(instruction) {
				steps = 0
				break
			}
			if ok && f.IsPlainNumber() && IsScattered(g.Shapes, instruction) && stepOf(f.Origin, loop, g.Layout) == f.Size {
				steps = max(steps, min(max(bytesOfAWalk/f.Size, fewestSteps), mostSteps))
			}
		}
		if steps > 0 {
			block.Terminator().RequestUnrolling(int(steps))
			found = true
		}
	}
	return found
}

// stepOf returns how far an address moves in each iteration of a loop of one block, or 0 if that varies.
func stepOf(from Origin, loop *flow.Loop, layout llvm.Layout) (bytes int64) {
	block := loop.Header.Block
	for _, t := range append(from.terms[:from.count], term{value: from.base, scale: 1}) {
		if !t.value.IsInstruction() || t.value.Block() != block {
			continue
		}
		if t.value.Opcode() != llvm.Phi {
			return 0
		}
		next := t.value.Incoming(block)
		if opcode := next.Opcode(); opcode != llvm.Add && opcode != llvm.GetElementPtr || next.OperandCount() != 2 || next.Operand(0) != t.value {
			return 0
		}
		step, _ := next.Operand(1).Int()
		if next.Opcode() == llvm.GetElementPtr {
			step *= layout.Size(next.SourceType())
		}
		bytes += step * t.scale
	}
	return bytes
}

// FollowsLanes reports whether the lanes access neighbouring parts of a buffer.
func FollowsLanes(shapes *shape.Analysis, instruction llvm.Value, storage func(llvm.Value) Object) bool {
	access, ok := rewrite.AccessOf(instruction)
	return ok && shapes.Of(access.Address).Stride != 0 && !IsScattered(shapes, instruction) && storage(access.Address) == Buffer
}

// IsScattered reports whether an instruction has to access memory for each lane apart.
func IsScattered(shapes *shape.Analysis, instruction llvm.Value) bool {
	access, ok := rewrite.AccessOf(instruction)
	if !ok {
		return false
	}
	form := shapes.Of(access.Address)
	if rewrite.IsUpdate(instruction) {
		return form != shape.Uniform
	}
	size := instruction.Block().Function().Module().Layout().Size(access.Value.Type())
	return form.Varying || max(form.Stride, -form.Stride) > max(size, min(32, 8*size))
}
