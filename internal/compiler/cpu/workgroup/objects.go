package workgroup

import (
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/llvm"
)

// objectsIn tells what the pointers of an item function, or of a region, lead into.
func objectsIn(function llvm.Value) func(pointer llvm.Value) access.Object {
	return func(pointer llvm.Value) access.Object {
		switch {
		case pointsInto(pointer, function.Parameter(frameParameter)):
			return access.Local
		case derivesFrom(pointer, func(root llvm.Value) bool {
			return root == function.Parameter(recordParameter) || root.Opcode() == llvm.Alloca
		}):
			return access.Private
		case derivesFrom(pointer, isArgument):
			return access.Buffer
		default:
			return access.Unknown
		}
	}
}

func isArgument(value llvm.Value) bool {
	return value.Opcode() == llvm.Load && pointsInto(value.Operand(0), value.Block().Function().Parameter(argumentsParameter))
}

func (it *item) extent(b llvm.Builder, storage access.Object) (start, bytes llvm.Value) {
	gang := b.Block().Function()
	if storage == access.Private {
		return gang.Parameter(recordParameter), b.Int64(it.record.bytes)
	}
	reader := *it.kernel
	reader.Builder = b
	return gang.Parameter(frameParameter), reader.read(gang.Parameter(groupParameter), localBytesField)
}

// pointsInto reports whether an address is derived from one value on every path.
func pointsInto(address, object llvm.Value) bool {
	return derivesFrom(address, func(root llvm.Value) bool { return root == object })
}

func derivesFrom(address llvm.Value, isRoot func(llvm.Value) bool) bool {
	seen := map[llvm.Value]bool{}
	var strays func(llvm.Value) bool
	strays = func(pointer llvm.Value) bool {
		if seen[pointer] || isRoot(pointer) {
			return false
		}
		seen[pointer] = true
		switch pointer.Opcode() {
		case llvm.GetElementPtr:
			return strays(pointer.Operand(0))
		case llvm.Select:
			return slices.ContainsFunc(pointer.Operands()[1:], strays)
		case llvm.Phi:
			return slices.ContainsFunc(pointer.Operands(), strays)
		default:
			return true
		}
	}
	return !strays(address)
}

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
