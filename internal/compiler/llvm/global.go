package llvm

// #include <llvm-c/Core.h>
import "C"

import "iter"

// Linkage says who can see a global, and how definitions merge.
type Linkage int

// The linkages.
const (
	External    Linkage = C.LLVMExternalLinkage
	Internal    Linkage = C.LLVMInternalLinkage
	Private     Linkage = C.LLVMPrivateLinkage
	LinkOnceODR Linkage = C.LLVMLinkOnceODRLinkage
)

// Module returns the owner of a global.
func (v Value) Module() Module { return Module{C.LLVMGetGlobalParent(v.ref)} }

// SetLinkage changes the linkage of a global.
func (v Value) SetLinkage(linkage Linkage) { C.LLVMSetLinkage(v.ref, C.LLVMLinkage(linkage)) }

// IsDeclaration reports whether a global lacks a body or an initializer.
func (v Value) IsDeclaration() bool { return C.LLVMIsDeclaration(v.ref) != 0 }

// ContentType is the signature of a function, or the type that a global variable holds.
func (v Value) ContentType() Type { return Type{C.LLVMGlobalGetValueType(v.ref)} }

// Section names the section of a global.
func (v Value) Section() string { return C.GoString(C.LLVMGetSection(v.ref)) }

// SetInitializer gives a global variable its first value.
func (v Value) SetInitializer(constant Value) { C.LLVMSetInitializer(v.ref, constant.ref) }

// SetReadOnly marks a global variable as never written.
func (v Value) SetReadOnly(readOnly bool) { C.LLVMSetGlobalConstant(v.ref, boolean(readOnly)) }

// Parameter returns one parameter of a function.
func (v Value) Parameter(index int) Value { return Value{C.LLVMGetParam(v.ref, C.uint(index))} }

// Parameters returns the parameters of a function.
func (v Value) Parameters() []Value {
	parameters := make([]Value, C.LLVMCountParams(v.ref))
	if first, count := valueRefs(parameters); count > 0 {
		C.LLVMGetParams(v.ref, first)
	}
	return parameters
}

// Entry returns the first block of a function.
func (v Value) Entry() Block { return Block{C.LLVMGetFirstBasicBlock(v.ref)} }

// Blocks yields the blocks of a function. The one yielded may be erased.
func (v Value) Blocks() iter.Seq[Block] {
	return walk(v.Entry(), func(b Block) Block { return Block{C.LLVMGetNextBasicBlock(b.ref)} })
}

// Instructions yields the instructions of a function. The one yielded may be erased.
func (v Value) Instructions() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for block := range v.Blocks() {
			for instruction := range block.Instructions() {
				if !yield(instruction) {
					return
				}
			}
		}
	}
}

// AddBlock appends an empty block to a function.
func (v Value) AddBlock(name string) Block {
	return Block{C.LLVMAppendBasicBlockInContext(v.Type().Context().ref, v.ref, cString(name))}
}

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
