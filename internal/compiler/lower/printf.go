package lower

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// Printf turns each variadic call of printf into a call of __brood_printf, with the arguments packed
// in private memory and a table of their sizes.
func Printf(module llvm.Module) {
	printf := module.Function("printf")
	if printf.IsNil() || !printf.IsDeclaration() {
		return
	}
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for _, call := range callsOf(printf) {
		if call.CalledSignature().Result() != b.Context.Int(32) || len(call.Arguments()) == 0 {
			continue // the program's own declaration, which stays undefined
		}
		b.Before(call)
		format, arguments := call.Operand(0), call.Arguments()[1:]
		packed, sizes := packArguments(b, module.Layout(), arguments)
		call.Replace(callTargetIntrinsic(b, "__brood_printf", call.Type(),
			inSpace(b, format, portable.Constant), b.Int32(int64(len(arguments))), sizeTable(module, sizes), inSpace(b, packed, portable.Generic)))
	}
}

func packArguments(b llvm.Builder, layout llvm.Layout, arguments []llvm.Value) (packed llvm.Value, sizes []llvm.Value) {
	var total int64
	for _, argument := range arguments {
		total += layout.Size(argument.Type())
	}
	packed = variable(b, b.Context.Int(8).Array(int(max(total, 1))), 8)
	var offset int64
	for _, argument := range arguments {
		size := layout.Size(argument.Type())
		b.Store(argument, b.Advance(packed, b.Int64(offset))).SetAlignment(1)
		sizes = append(sizes, b.Int32(size))
		offset += size
	}
	return packed, sizes
}

func sizeTable(module llvm.Module, sizes []llvm.Value) llvm.Value {
	contents := module.Context().Int(32).ConstArray(sizes)
	table := module.AddGlobalIn(portable.Constant, "printf.sizes", contents.Type())
	table.SetInitializer(contents)
	table.SetReadOnly(true)
	table.SetLinkage(llvm.Private)
	return table
}
