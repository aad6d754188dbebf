package workgroup

import (
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/llvm"
	"brood/internal/contract/program"
)

// objectsIn tells what the pointers of an item function, or of a region, lead into.
func objectsIn(function llvm.Value) func(pointer llvm.Value) access.Object {
	return func(pointer llvm.Value) access.Object {
		switch {
		case derivesFrom(pointer, func(root llvm.Value) bool {
			return root == function.Parameter(frameParameter) || root.Opcode() == llvm.Load && root.HasMetadata(ownBins)
		}):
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

// promises are those of the host's launches, which a block cannot rely on.
func (k *kernel) promises() program.BufferPromises {
	if k.IsBlock {
		return 0
	}
	return k.Buffers
}

func (k *kernel) hasSeparateBuffers() bool { return k.promises().Has(program.SeparateBuffers) }

// memoryOf takes an item function, or a region.
func (it *item) memoryOf(function llvm.Value) access.Memory {
	memory := access.Memory{
		Layout: it.layout, ObjectOf: objectsIn(function),
		BufferOf: func(pointer llvm.Value) string { return objectOfAddress(pointer, it.bufferName) },
	}
	if !it.UsesPipes { // which look like buffers here, and of which a launch promises nothing
		memory.Promises = it.promises()
	}
	return memory
}

func isArgument(value llvm.Value) bool {
	return value.Opcode() == llvm.Load && (readsDescriptor(value) || pointsInto(value.Operand(0), value.Block().Function().Parameter(argumentsParameter)))
}

// canReadStart allows for a pointer to shared virtual memory, which may lie at its object's end. A launch with separate buffers has none.
func (it *item) canReadStart(pointer llvm.Value, bytes int64, isForward bool) bool {
	if _, isBuffer := it.bufferOffset(pointer); isBuffer {
		if !isForward {
			it.needs |= it.promises() & program.SeparateBuffers
		}
		return isForward || it.hasSeparateBuffers()
	}
	if frame := parameterBeside(pointer, frameParameter); !frame.IsNil() {
		offset, isLocal := it.fixedOffset(pointer, frame)
		return isLocal && offset >= 0 && offset+bytes <= it.locals.bytes
	}
	return pointer.IsGlobalVariable()
}

// parameterBeside returns a parameter of the function that a value is in, or null if it is in none.
func parameterBeside(value llvm.Value, index int) llvm.Value {
	switch {
	case value.IsInstruction():
		return value.Block().Function().Parameter(index)
	case value.IsParameter():
		return value.Owner().Parameter(index)
	default:
		return llvm.Value{}
	}
}

// readsDescriptor reports whether a load is of an image's descriptor.
func readsDescriptor(load llvm.Value) bool { return load.HasMetadata("invariant.load") }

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

// readsLaunch reports whether a load is of the arguments, their descriptors, or the group's ids and sizes, which never change.
func readsLaunch(load llvm.Value) bool {
	function := load.Block().Function()
	return pointsInto(load.Operand(0), function.Parameter(argumentsParameter)) || pointsInto(load.Operand(0), function.Parameter(groupParameter)) ||
		readsDescriptor(load)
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
	return k.fixedOffset(value.Operand(0), pointer)
}

func (k *kernel) fixedOffset(address, pointer llvm.Value) (offset int64, ok bool) {
	if address.Opcode() == llvm.GetElementPtr && address.OperandCount() == 2 && address.Operand(0) == pointer {
		index, isConstant := address.Operand(1).Int()
		return index * k.layout.Size(address.SourceType()), isConstant
	}
	return 0, address == pointer
}
