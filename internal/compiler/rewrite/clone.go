package rewrite

import "brood/internal/compiler/llvm"

// NewHelper adds an internal function that is compiled like another and always inlined.
func NewHelper(like llvm.Value, name string, signature llvm.Type) llvm.Value {
	helper := like.Module().AddFunction(name, signature)
	helper.SetLinkage(llvm.Internal)
	helper.Attributes().CopyTexts(like.Attributes())
	helper.Attributes().Add("alwaysinline", "nounwind")
	return helper
}

// CloneFrom ends the builder's block, which must be an entry, with a copy of all the blocks that
// one block of another function reaches. Apart from that function's allocas, they must use nothing
// from other blocks. The map says what replaces each parameter, and gains the copy of each value.
func CloneFrom(b llvm.Builder, start llvm.Block, copies map[llvm.Value]llvm.Value) {
	function, clone := start.Function(), b.Block().Function()
	for instruction := range function.Entry().Instructions() {
		if instruction.Opcode() == llvm.Alloca {
			copies[instruction] = b.Insert(instruction.Clone())
		}
	}

	order := []llvm.Block{start}
	blocks := map[llvm.Block]llvm.Block{start: clone.AddBlock(start.Name())}
	b.Jump(blocks[start])
	for i := 0; i < len(order); i++ {
		for _, next := range order[i].Successors() {
			if blocks[next].IsNil() {
				blocks[next] = clone.AddBlock(next.Name())
				order = append(order, next)
			}
		}
	}
	for _, block := range order {
		copies[block.Value()] = blocks[block].Value()
		b.AtEnd(blocks[block])
		copyInstructions(b, block, copies)
	}
	for _, block := range order {
		connectCopies(block, blocks, copies)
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

func connectCopies(block llvm.Block, blocks map[llvm.Block]llvm.Block, copies map[llvm.Value]llvm.Value) {
	for instruction := range block.Instructions() {
		for i, operand := range instruction.Operands() {
			if copied := copies[operand]; !copied.IsNil() {
				operand = copied
			}
			if instruction.Opcode() != llvm.Phi {
				copies[instruction].SetOperand(i, operand)
			} else if from := blocks[instruction.IncomingBlock(i)]; !from.IsNil() {
				copies[instruction].AddIncoming(operand, from)
			}
		}
	}
}
