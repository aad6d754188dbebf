package workgroup

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// A group has one thread, so its atomic operations on local memory need no lock. They stay atomic
// until the vectorizer has put them in the order of the lanes, and carry this metadata till then.
const unshared = "brood.unshared"

var (
	updateOpcodes = map[llvm.Update]llvm.Opcode{
		llvm.UpdateAdd: llvm.Add, llvm.UpdateSub: llvm.Sub, llvm.UpdateFAdd: llvm.FAdd,
		llvm.UpdateAnd: llvm.And, llvm.UpdateOr: llvm.Or, llvm.UpdateXor: llvm.Xor,
	}
	updateIntrinsics = map[llvm.Update]string{
		llvm.UpdateMax: "llvm.smax", llvm.UpdateMin: "llvm.smin", llvm.UpdateUMax: "llvm.umax", llvm.UpdateUMin: "llvm.umin",
	}
)

func (it *item) markUnsharedAtomics() {
	for instruction := range it.function.Instructions() {
		if rewrite.IsUpdate(instruction) && pointsInto(instruction.Operand(0), it.parameter(frameParameter)) {
			instruction.SetFlagMetadata(unshared)
		}
	}
}

func (it *item) unlockAtomicsIn(function llvm.Value) {
	for instruction := range function.Instructions() {
		if !instruction.HasMetadata(unshared) {
			continue
		}
		it.Before(instruction)
		address, operand := instruction.Operand(0), instruction.Operand(1)
		old := it.Load(operand.Type(), address)
		if instruction.Opcode() == llvm.AtomicCmpXchg {
			matches := it.ICmp(llvm.EQ, old, operand)
			it.Store(it.Select(matches, instruction.Operand(2), old), address)
			instruction.Replace(it.With(it.With(instruction.Type().Poison(), old, 0), matches, 1))
		} else if updated := it.update(instruction.Update(), old, operand); !updated.IsNil() {
			it.Store(updated, address)
			instruction.Replace(old)
		}
	}
}

// update returns null for the rare operations, which keep their lock.
func (it *item) update(operation llvm.Update, old, operand llvm.Value) llvm.Value {
	if opcode, ok := updateOpcodes[operation]; ok {
		return it.Binary(opcode, old, operand)
	}
	if name, ok := updateIntrinsics[operation]; ok {
		return it.IntrinsicOn(name, old, operand)
	}
	if operation == llvm.UpdateXchg {
		return operand
	}
	return llvm.Value{}
}
