package rewrite

import (
	"slices"

	"brood/internal/compiler/llvm"
)

// VariablesOf lists a function's allocas.
func VariablesOf(function llvm.Value) []llvm.Value {
	return slices.DeleteFunc(slices.Collect(function.Instructions()), func(instruction llvm.Value) bool { return instruction.Opcode() != llvm.Alloca })
}

// Promote moves a function's variables into registers, but for those that must stay in memory.
func Promote(b llvm.Builder, function llvm.Value, machine llvm.TargetMachine, stays func(variable llvm.Value) bool) error {
	pin := function.Module().AddFunction("", llvm.FunctionType(b.Context.Void(), b.Context.Pointer(0)))
	for _, variable := range VariablesOf(function) {
		if stays(variable) {
			b.Before(variable.Next())
			b.Call(pin, variable)
		}
	}
	err := function.RunPasses("sroa", machine)
	for _, call := range pin.Users() {
		call.Erase()
	}
	pin.Erase()
	return err
}
