package llvm

// #include <llvm-c/Core.h>
import "C"

import "iter"

// Block is a basic block.
type Block struct{ ref C.LLVMBasicBlockRef }

// IsNil reports whether b is null.
func (b Block) IsNil() bool { return b.ref == nil }

// Value returns the block as an operand.
func (b Block) Value() Value { return Value{C.LLVMBasicBlockAsValue(b.ref)} }

// AsBlock is the reverse of Block.Value.
func (v Value) AsBlock() Block { return Block{C.LLVMValueAsBasicBlock(v.ref)} }

// Name returns the block's label.
func (b Block) Name() string { return b.Value().Name() }

// Function returns the block's owner.
func (b Block) Function() Value { return Value{C.LLVMGetBasicBlockParent(b.ref)} }

// First returns the block's first instruction.
func (b Block) First() Value { return Value{C.LLVMGetFirstInstruction(b.ref)} }

// Terminator returns the block's last instruction, or null if it is unfinished.
func (b Block) Terminator() Value { return Value{C.LLVMGetBasicBlockTerminator(b.ref)} }

// Instructions yields the block's instructions. The one yielded may be erased.
func (b Block) Instructions() iter.Seq[Value] { return walk(b.First(), Value.Next) }

// Phis returns the block's phi nodes.
func (b Block) Phis() []Value {
	var phis []Value
	for v := b.First(); !v.IsNil() && v.Opcode() == Phi; v = v.Next() {
		phis = append(phis, v)
	}
	return phis
}

// FirstAfterPhis returns the block's first instruction that is not a phi.
func (b Block) FirstAfterPhis() Value {
	v := b.First()
	for !v.IsNil() && v.Opcode() == Phi {
		v = v.Next()
	}
	return v
}

// Successors returns the targets of the block's terminator, in its order.
func (b Block) Successors() []Block {
	terminator := b.Terminator()
	successors := make([]Block, C.LLVMGetNumSuccessors(terminator.ref))
	for i := range successors {
		successors[i] = Block{C.LLVMGetSuccessor(terminator.ref, C.uint(i))}
	}
	return successors
}

// SetSuccessor retargets an edge. It leaves phi nodes as they are.
func (b Block) SetSuccessor(index int, target Block) {
	C.LLVMSetSuccessor(b.Terminator().ref, C.uint(index), target.ref)
}
