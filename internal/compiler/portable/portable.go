// Package portable reads portable modules: the spir64 IR that Compile and Link return, in which
// blocks and printf are lowered but nothing depends on a target. docs/binary.md is their contract.
package portable

import (
	"errors"
	"fmt"
	"strings"

	"brood/internal/compiler/llvm"
)

const triple = "spir64-unknown-unknown"

// The address spaces.
const (
	Private = iota
	Global
	Constant
	Local
	Generic
)

// BlockKernel is the string attribute of a kernel made from a block. Its parameters are its local
// buffers and, if the attribute's number of capture bytes is not zero, a pointer to the captures.
const BlockKernel = "brood-block"

// EnqueueFunction is what every form of enqueue_kernel is lowered to.
const EnqueueFunction = "__brood_enqueue_kernel"

// Parse reads a portable module.
func Parse(context llvm.Context, bitcode []byte) (llvm.Module, error) {
	module, err := context.Parse(bitcode)
	if err == nil && module.Triple() != triple {
		err = errors.New("it is for another target")
	}
	if err == nil {
		err = module.Verify()
	}
	if err != nil {
		return llvm.Module{}, damaged(err)
	}
	return module, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the program's binary is damaged; build it from source again: %w", cause)
}

// IsKernel reports whether a host can launch a function. Clang makes each kernel a wrapper
// around a function that holds its body, and describes the parameters of both.
func IsKernel(function llvm.Value) bool {
	return !function.IsDeclaration() && !strings.HasPrefix(function.Name(), BodyPrefix) &&
		function.FunctionMetadata("kernel_arg_addr_space") != nil
}

// BodyPrefix begins the name of the function that holds a kernel's body.
const BodyPrefix = "__clang_ocl_kern_imp_"

// IsBlockKernel reports whether a function is the kernel of an enqueued block.
func IsBlockKernel(function llvm.Value) bool {
	_, ok := function.Attributes().Text(BlockKernel)
	return ok
}

// Kernels lists the functions that a host can launch.
func Kernels(module llvm.Module) []llvm.Value {
	var kernels []llvm.Value
	for function := range module.Functions() {
		if IsKernel(function) {
			kernels = append(kernels, function)
		}
	}
	return kernels
}

// Variables lists the program-scope variables, static ones in functions included.
func Variables(module llvm.Module) []llvm.Value {
	var variables []llvm.Value
	for global := range module.Globals() {
		if global.Type().AddressSpace() == Global && !global.IsDeclaration() {
			variables = append(variables, global)
		}
	}
	return variables
}

// AlignUp rounds a size up to a multiple of an alignment.
func AlignUp(size, alignment int64) int64 { return (size + alignment - 1) / alignment * alignment }
