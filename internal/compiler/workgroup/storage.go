package workgroup

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/simd"
)

// storageIn tells what the pointers of an item function, or of a region, lead into.
func storageIn(function llvm.Value) func(pointer llvm.Value) simd.Storage {
	isArgument := func(root llvm.Value) bool {
		return root.Opcode() == llvm.Load && pointsInto(root.Operand(0), function.Parameter(argumentsParameter))
	}
	return func(pointer llvm.Value) simd.Storage {
		switch {
		case pointsInto(pointer, function.Parameter(frameParameter)):
			return simd.Local
		case pointsInto(pointer, function.Parameter(recordParameter)):
			return simd.Private
		case derivesFrom(pointer, isArgument):
			return simd.Buffer
		default:
			return simd.Unknown
		}
	}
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
