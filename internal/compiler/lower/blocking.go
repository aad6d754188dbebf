package lower

import (
	"regexp"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/contract/program"
)

const (
	// blockingAttribute is what the front end makes of __attribute__((blocking)) on a parameter.
	blockingAttribute = "brood-blocking"
	// blockingBit is free in a pipe's handle, which is an aligned address.
	blockingBit = 1
)

var (
	pipeCall      = regexp.MustCompile(`^__((read|write)_pipe_[24]|(\w+_group_)?(reserve|commit)_(read|write)_pipe|get_pipe_\w+_packets_\w+)$`)
	plainPipeCall = regexp.MustCompile(`^__(read|write)_pipe_2$`)
)

// BlockingPipes makes the plain reads and writes of a blocking pipe retry until they succeed.
// A bit of the handle says which pipes block, so that it follows them into any function, block or
// child of the linked program. Within a kernel, the bit is a constant once the calls are inlined.
func BlockingPipes(module llvm.Module) {
	functions := slices.Collect(module.Functions())
	if !slices.ContainsFunc(functions, func(function llvm.Value) bool { return len(blockingParameters(function)) > 0 }) {
		return
	}
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for _, kernel := range portable.Kernels(module) {
		for i, parameter := range portable.Describe(kernel).Parameters {
			if parameter.Kind == program.Pipe && !slices.Contains(blockingParameters(kernel), i) {
				changeParameter(b, kernel, i, llvm.And, ^blockingBit)
			}
		}
	}
	for _, function := range functions {
		for _, i := range blockingParameters(function) {
			changeParameter(b, function, i, llvm.Or, blockingBit)
		}
		if function.IsDeclaration() && pipeCall.MatchString(function.Name()) {
			wrapPipeCall(b, function)
		}
	}
}

func blockingParameters(function llvm.Value) (indices []int) {
	for i := range function.Parameters() {
		if _, blocks := function.ParameterAttributes(i).Text(blockingAttribute); blocks {
			indices = append(indices, i)
		}
	}
	return indices
}

// changeParameter makes a function begin by combining a handle with some bits.
func changeParameter(b llvm.Builder, function llvm.Value, index int, operation llvm.Opcode, bits int64) {
	handle := function.Parameter(index)
	b.Before(firstAfterAllocas(function))
	address := b.Cast(llvm.PtrToInt, handle, b.Context.Int(64))
	handle.ReplaceUses(b.Cast(llvm.IntToPtr, b.Binary(operation, address, b.Int64(bits)), handle.Type()))
	address.SetOperand(0, handle)
}

// wrapPipeCall puts a function that deals with the bit between a built-in and its callers.
func wrapPipeCall(b llvm.Builder, builtIn llvm.Value) {
	wrapper := builtIn.Module().AddFunction(builtIn.Name()+".blocking", builtIn.ContentType())
	wrapper.SetLinkage(llvm.Internal)
	wrapper.Attributes().Add("convergent", "nounwind")
	builtIn.ReplaceUses(wrapper)

	b.AtEnd(wrapper.AddBlock("entry"))
	arguments := wrapper.Parameters()
	address := b.Cast(llvm.PtrToInt, arguments[0], b.Context.Int(64))
	arguments[0] = b.Cast(llvm.IntToPtr, b.And(address, b.Int64(^blockingBit)), arguments[0].Type())
	attempt := b.AddBlock("attempt")
	b.Jump(attempt)
	b.AtEnd(attempt)
	result := b.Call(builtIn, arguments...)
	if plainPipeCall.MatchString(builtIn.Name()) {
		blocks := b.ICmp(llvm.NE, b.And(address, b.Int64(blockingBit)), b.Int64(0))
		done := b.AddBlock("done")
		b.Branch(b.And(blocks, b.ICmp(llvm.NE, result, b.Int32(0))), attempt, done)
		b.AtEnd(done)
	}
	if result.Type() == b.Context.Void() {
		b.ReturnVoid()
	} else {
		b.Return(result)
	}
}
