package llvm

// #include <llvm-c/Core.h>
import "C"

import "iter"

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

// Owner returns the function of a parameter.
func (v Value) Owner() Value { return Value{C.LLVMGetParamParent(v.ref)} }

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

// TakeBody moves all blocks of another function to the end of v.
func (v Value) TakeBody(from Value) {
	for block := range from.Blocks() {
		C.LLVMRemoveBasicBlockFromParent(block.ref)
		C.LLVMAppendExistingBasicBlock(v.ref, block.ref)
	}
}

// UseCConvention gives a function or a call the C calling convention.
func (v Value) UseCConvention() {
	if v.IsFunction() {
		C.LLVMSetFunctionCallConv(v.ref, C.LLVMCCallConv)
	} else {
		C.LLVMSetInstructionCallConv(v.ref, C.LLVMCCallConv)
	}
}

// MakePTXEntry makes a function one that the CUDA driver can launch.
func (v Value) MakePTXEntry() { C.LLVMSetFunctionCallConv(v.ref, C.LLVMPTXKernelCallConv) }
