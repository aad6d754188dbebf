package access

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// RelievePressure reorders each block whose values overflow the registers, if it needs far fewer when each is computed just
// before its use. A tile of sums is then loaded, added to and stored one sum after another.
func (g *Gang) RelievePressure() {
	b := g.Shapes.Graph.Nodes[0].Block.Value().Type().Context().NewBuilder()
	defer b.Dispose()
	for _, node := range g.Shapes.Graph.Nodes {
		code := slices.DeleteFunc(flow.InstructionsIn([]*flow.Node{node}), func(value llvm.Value) bool { return value.Opcode() == llvm.Phi })
		before := g.maxLiveRegisters(code)
		if before <= float64(g.Model.Registers) {
			continue
		}
		if order := g.onDemand(code); g.maxLiveRegisters(order) <= min(float64(g.Model.Registers), before/2) {
			b.Before(node.Block.Terminator())
			for _, instruction := range order[:len(order)-1] {
				b.Insert(instruction.Detach())
			}
		}
	}
}

// onDemand keeps the effects of a block in order, and puts all else as late as it can be.
func (g *Gang) onDemand(code []llvm.Value) (order []llvm.Value) {
	isPending := map[llvm.Value]bool{}
	var place func(value llvm.Value)
	place = func(value llvm.Value) {
		if !isPending[value] {
			return
		}
		isPending[value] = false
		for _, operand := range slices.Backward(value.Operands()) { // the addend of a multiply-add first, as it is the chain
			place(operand)
		}
		order = append(order, value)
	}
	var loads []Place
	memory := g.Memory
	memory.Promises = 0 // or each launch would have to be tested for them
	for _, instruction := range code[:len(code)-1] {
		isPending[instruction] = true
		reached, isAccess := memory.PlaceOf(instruction)
		if isAccess = isAccess && rewrite.IsPlain(instruction); isAccess && !reached.Writes {
			loads = append(loads, reached)
		} else if TouchesMemory(instruction) {
			for _, operand := range instruction.Operands() {
				place(operand)
			}
			loads = slices.DeleteFunc(loads, func(load Place) bool {
				if !isAccess || load.mayTouch(reached) || len(loads) > maxPending {
					place(load.Instruction)
				}
				return !isPending[load.Instruction]
			})
			place(instruction)
		}
	}
	for _, instruction := range code {
		place(instruction)
	}
	return append(order, code[len(code)-1])
}

// maxLiveRegisters counts the vectors that some code makes, and takes what other blocks use to live to its end.
func (g *Gang) maxLiveRegisters(code []llvm.Value) (peak float64) {
	registers, live, block := 0.0, map[llvm.Value]bool{}, code[0].Block()
	sizeOf := func(value llvm.Value) float64 {
		return g.Model.RegistersFor(int64(g.Lanes) * g.Layout.Size(value.Type()))
	}
	use := func(value llvm.Value) {
		if !live[value] && value.IsInstruction() && value.Block() == block && g.Shapes.Of(value) == shape.Varying && value.Type().Kind() != llvm.PointerKind {
			live[value], registers = true, registers+sizeOf(value)
		}
	}
	for _, value := range code {
		if slices.ContainsFunc(value.Users(), func(user llvm.Value) bool { return user.Block() != block || user.Opcode() == llvm.Phi }) {
			use(value)
		}
	}
	for _, value := range slices.Backward(code) {
		if peak = max(peak, registers); live[value] {
			registers -= sizeOf(value)
		}
		for _, operand := range value.Operands() {
			use(operand)
		}
	}
	return peak
}
