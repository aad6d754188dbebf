package lower

import (
	"fmt"

	"brood/internal/compiler/llvm"
)

// CoerceCalls mends the calls that disagree with the library on what a handle is. Clang's opaque
// types are pointers, where the library may have a ulong or a pointer of another address space.
func CoerceCalls(module llvm.Module) error {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for _, call := range callsOf(function) {
			if call.CalledSignature() != function.ContentType() && !coerceCall(b, call) {
				return fmt.Errorf("the built-in %s has the type %s, but is called as %s",
					function.Name(), function.ContentType(), call.CalledSignature())
			}
		}
	}
	return nil
}

func coerceCall(b llvm.Builder, call llvm.Value) bool {
	callee, arguments := call.Callee(), call.Arguments()
	if len(arguments) != len(callee.Parameters()) || !coercible(callee.ContentType().Result(), call.Type()) {
		return false
	}
	b.Before(call)
	for i, parameter := range callee.Parameters() {
		if !coercible(arguments[i].Type(), parameter.Type()) {
			return false
		}
		arguments[i] = coerce(b, arguments[i], parameter.Type())
	}
	call.Replace(coerce(b, b.Call(callee, arguments...), call.Type()))
	return true
}

func coercible(from, to llvm.Type) bool {
	isHandle := func(t llvm.Type) bool { return t.Kind() == llvm.PointerKind || t == t.Context().Int(64) }
	return from == to || isHandle(from) && isHandle(to)
}

func coerce(b llvm.Builder, value llvm.Value, to llvm.Type) llvm.Value {
	switch {
	case value.Type() == to:
		return value
	case to.Kind() == llvm.IntegerKind:
		return b.Cast(llvm.PtrToInt, value, to)
	case value.Type().Kind() == llvm.IntegerKind:
		return b.Cast(llvm.IntToPtr, value, to)
	default:
		return b.Cast(llvm.AddrSpaceCast, value, to)
	}
}
