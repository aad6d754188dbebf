package rewrite

import "brood/internal/compiler/llvm"

// NewHelper adds an internal function that is compiled like another and always inlined.
func NewHelper(like llvm.Value, name string, signature llvm.Type) llvm.Value {
	helper := like.Module().AddFunction(name, signature)
	helper.SetLinkage(llvm.Internal)
	helper.Attributes().CopyTexts(like.Attributes())
	helper.Attributes().Add("alwaysinline", "nounwind")
	if like.Attributes().Has(llvm.NullIsValid) {
		helper.Attributes().Add(llvm.NullIsValid)
	}
	return helper
}

// CloneFrom ends the builder's block with a copy of the blocks that one
// block of another function reaches. The map says what replaces each value from outside them, apart
// from allocas, and gains the copy of each value. Copying stops at a block that the map already has.
func CloneFrom(b llvm.Builder, start llvm.Block, copies map[llvm.Value]llvm.Value) {
	order := []llvm.Block{start}
	copies[start.Value()] = b.AddBlock(start.Name()).Value()
	for i := 0; i < len(order); i++ {
		for _, next := range order[i].Successors() {
			if copies[next.Value()].IsNil() {
				copies[next.Value()] = b.AddBlock(next.Name()).Value()
				order = append(order, next)
			}
		}
	}
	b.Jump(copies[start.Value()].AsBlock())
	b.Before(b.Block().Function().Entry().Terminator())
	for _, block := range order {
		copyVariables(b, block, copies)
	}
	for _, block := range order {
		b.AtEnd(copies[block.Value()].AsBlock())
		copyInstructions(b, block, copies)
	}
	for _, block := range order {
		connectCopies(block, copies)
	}
}

// copyVariables copies only the allocas that a block uses, as a function may be cloned in many parts.
func copyVariables(b llvm.Builder, block llvm.Block, copies map[llvm.Value]llvm.Value) {
	for instruction := range block.Instructions() {
		for _, value := range append(instruction.Operands(), instruction) {
			if value.Opcode() == llvm.Alloca && copies[value].IsNil() {
				copies[value] = b.Insert(value.Clone())
			}
		}
	}
}

func copyInstructions(b llvm.Builder, block llvm.Block, copies map[llvm.Value]llvm.Value) {
	for instruction := range block.Instructions() {
		switch {
		case !copies[instruction].IsNil():
		case instruction.Opcode() == llvm.Phi:
			copies[instruction] = b.Phi(instruction.Type())
		default:
			copies[instruction] = b.Insert(instruction.Clone())
		}
	}
}

func connectCopies(block llvm.Block, copies map[llvm.Value]llvm.Value) {
	for instruction := range block.Instructions() {
		for i, operand := range instruction.Operands() {
			if copied := copies[operand]; !copied.IsNil() {
				operand = copied
			}
			if instruction.Opcode() != llvm.Phi {
				copies[instruction].SetOperand(i, operand)
			} else if from := copies[instruction.IncomingBlock(i).Value()]; !from.IsNil() {
				copies[instruction].AddIncoming(operand, from.AsBlock())
			}
		}
	}
}

// Size counts the instructions of a function, as a measure of what a copy costs.
func Size(function llvm.Value) int {
	count := 0
	for range function.Instructions() {
		count++
	}
	return count
}
