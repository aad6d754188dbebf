package workgroup

import "brood/internal/compiler/llvm"

// This file finds the values of an item function, or of a region, that follow from the launch alone.

// readsLaunch reports whether a load is of the arguments or the group's ids and sizes, which never change.
func readsLaunch(load llvm.Value) bool {
	function := load.Block().Function()
	return pointsInto(load.Operand(0), function.Parameter(argumentsParameter)) || pointsInto(load.Operand(0), function.Parameter(groupParameter))
}

// isRepeatable reports whether an instruction is cheap, and gives the same anywhere from the same operands.
func isRepeatable(value llvm.Value) bool {
	switch opcode := value.Opcode(); opcode {
	case llvm.GetElementPtr, llvm.ICmp, llvm.Select, llvm.ExtractElement:
		return true
	case llvm.Load:
		return readsLaunch(value)
	default:
		return opcode.IsCast() || opcode.IsBinary() && opcode != llvm.FDiv && opcode != llvm.FRem &&
			(!opcode.IsIntegerDivision() || value.Operand(1).IsConstant())
	}
}

// offsetOfLoad tells from where a value is loaded, if that is a fixed place behind a pointer.
func (k *kernel) offsetOfLoad(value, pointer llvm.Value) (offset int64, ok bool) {
	if value.Opcode() != llvm.Load {
		return 0, false
	}
	address := value.Operand(0)
	if address.Opcode() == llvm.GetElementPtr && address.OperandCount() == 2 && address.Operand(0) == pointer {
		index, isConstant := address.Operand(1).Int()
		return index * k.layout.Size(address.SourceType()), isConstant
	}
	return 0, address == pointer
}
