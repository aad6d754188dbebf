// Package lower holds the passes that lead from Clang's IR to what a work-group compiler expects,
// one in each file. Package pipeline puts them in order.
package lower

import "brood/internal/compiler/llvm"

// callsOf lists the calls of a function, which may be null.
func callsOf(function llvm.Value) []llvm.Value {
	if function.IsNil() {
		return nil
	}
	var calls []llvm.Value
	for _, user := range function.Users() {
		if user.Opcode() == llvm.Call && user.Callee() == function {
			calls = append(calls, user)
		}
	}
	return calls
}

// callTargetIntrinsic calls a function of the built-in library, which it declares if need be.
func callTargetIntrinsic(b llvm.Builder, name string, result llvm.Type, arguments ...llvm.Value) llvm.Value {
	function := b.Block().Function().Module().Declare(name, llvm.FunctionType(result, typesOf(arguments)...))
	function.Attributes().Add("convergent", "nounwind")
	return b.Call(function, arguments...)
}

func typesOf(values []llvm.Value) []llvm.Type {
	types := make([]llvm.Type, len(values))
	for i, value := range values {
		types[i] = value.Type()
	}
	return types
}

// inSpace converts a pointer to another address space.
func inSpace(b llvm.Builder, pointer llvm.Value, space int) llvm.Value {
	return b.Cast(llvm.AddrSpaceCast, pointer, b.Context.Pointer(space))
}

// uncast looks through constant conversions between address spaces.
func uncast(value llvm.Value) llvm.Value {
	for value.IsConstantExpression() && value.ConstantOpcode() == llvm.AddrSpaceCast {
		value = value.Operand(0)
	}
	return value
}

// variable reserves aligned private memory in the function being built.
func variable(b llvm.Builder, content llvm.Type, alignment int64) llvm.Value {
	memory := b.Variable(content)
	memory.SetAlignment(alignment)
	return memory
}

// discard erases a value whose remaining uses no longer matter.
func discard(value llvm.Value) { value.Replace(value.Type().Zero()) }
