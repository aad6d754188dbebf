package access

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/program"
)

// Memory is what is known of the objects that a function's pointers lead into.
type Memory struct {
	Layout   llvm.Layout
	Promises program.BufferPromises
	ObjectOf func(pointer llvm.Value) Object
	// BufferOf names a kernel's parameter, or is empty. Only Promises need it.
	BufferOf func(pointer llvm.Value) string
}

// Object is a kind of memory. The kinds are apart, and LLVM knows the size of none but Unknown.
type Object int

// The kinds of object.
const (
	Unknown Object = iota
	// Buffer may stream from memory, where masked loads are up to three times slower than plain ones.
	Buffer
	// Local and Private are likely to hit the cache, and no other thread touches them.
	Local
	Private
)

// Place is what one work-item reaches with an access.
type Place struct {
	Instruction, Address llvm.Value
	Object               Object
	// The address is Offset bytes from its Origin. That holds between accesses that are made, and so are in bounds.
	Origin       Origin
	Offset, Size int64
	// Writes is set for a store and for an atomic update.
	Writes, IsUpdate bool
	// separateBuffer is empty unless no other parameter leads to the same bytes.
	separateBuffer string
}

// PlaceOf fails for an instruction that is no access.
func (m Memory) PlaceOf(instruction llvm.Value) (Place, bool) {
	parts, ok := rewrite.AccessOf(instruction)
	if !ok {
		return Place{}, false
	}
	p := Place{
		Instruction: instruction, Address: parts.Address, Object: m.ObjectOf(parts.Address),
		Size: m.Layout.Size(parts.Value.Type()), Writes: instruction.Opcode() != llvm.Load, IsUpdate: rewrite.IsUpdate(instruction),
	}
	buffer := m.bufferOf(p.Object, p.Address)
	if m.Promises.Has(program.SeparateBuffers) {
		p.separateBuffer = buffer
	}
	p.Origin, p.Offset = splitAddress(m.Layout, p.Address, m.isSmall(p.Object, buffer))
	return p, true
}

func (m Memory) bufferOf(object Object, pointer llvm.Value) string {
	if object != Buffer || m.Promises == 0 {
		return ""
	}
	return m.BufferOf(pointer)
}

// isSmall reports whether an object has at most program.MaxSmallBufferBytes.
func (m Memory) isSmall(object Object, buffer string) bool {
	return object == Local || buffer != "" && m.Promises.Has(program.SmallBuffers)
}

// mayTouch reports whether two accesses of a work-item can be to the same byte.
func (p Place) mayTouch(other Place) bool {
	switch {
	case p.Origin == other.Origin:
		return p.Offset < other.Offset+other.Size && other.Offset < p.Offset+p.Size
	case p.separateBuffer != "" && other.separateBuffer != "":
		return p.separateBuffer == other.separateBuffer
	default:
		return p.Object == other.Object || p.Object == Unknown || other.Object == Unknown
	}
}

// leastPromises returns those without which a search would find less than it has. Each is a test at every launch.
func (m Memory) leastPromises(findsTheSame func(Memory) bool) program.BufferPromises {
	for _, promise := range [...]program.BufferPromises{program.SmallBuffers, program.SeparateBuffers} {
		fewer := m
		if fewer.Promises &^= promise; m.Promises.Has(promise) && findsTheSame(fewer) {
			m = fewer
		}
	}
	return m.Promises
}

// Value is what is loaded or stored. It is read anew, as merging other accesses may replace it.
func (p Place) Value() llvm.Value {
	parts, _ := rewrite.AccessOf(p.Instruction)
	return parts.Value
}

// IsPlainNumber reports whether it moves one integer or real number of whole bytes, and is neither atomic nor volatile.
func (p Place) IsPlainNumber() bool {
	t := p.Value().Type()
	return rewrite.IsPlain(p.Instruction) && t.Len() == 0 && (t.HasReals() || t.Kind() == llvm.IntegerKind && int64(t.Bits()) == 8*p.Size && p.Size <= 8)
}
