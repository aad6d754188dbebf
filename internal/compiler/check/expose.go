package check

import (
	"errors"
	"slices"
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/builtin/catalog"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/checking"
)

const (
	// ownCode is the attribute of the program's own functions.
	ownCode = "brood-own-code"
	// unordered is the metadata of the atomic functions of OpenCL C 1.x, which promise no order whatever the CPU makes of them.
	unordered = "brood.unordered"
)

// MarkOwnCode must run before the built-ins are linked in.
func MarkOwnCode(module llvm.Module) { lower.MarkFunctions(module, ownCode) }

// Expose inlines the program's functions, and the built-ins that access memory for it. It moves variables
// into registers, but optimises no further: LLVM would drop the very mistakes that are sought.
func Expose(module llvm.Module, machine llvm.TargetMachine, level checking.Level) error {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	kernels := lower.MarkedKernels(module)
	promote := func(function llvm.Value) error {
		return rewrite.Promote(b, function, machine, func(variable llvm.Value) bool { return staysInMemory(b, variable) })
	}
	for function := range module.Functions() {
		if function.IsDeclaration() {
			continue
		}
		isOwn := attribute.Has(function.Attributes(), ownCode)
		if function.Attributes().Remove("alwaysinline"); isOwn || isExposed(function) {
			lower.DropNoAlias(function)
			lower.RequestInlining(function)
		}
		if isOwn && level == checking.Full {
			markVariables(b, function)
			markCopies(b, function)
		}
		if !isOwn {
			markUnordered(function)
		} else if err := promote(function); err != nil {
			return err
		}
	}
	if err := module.RunPasses("always-inline", machine); err != nil {
		return err
	}
	for _, kernel := range kernels {
		if err := errors.Join(promote(kernel), kernel.RunPasses("unreachableblockelim", machine)); err != nil {
			return err
		}
	}
	for function := range module.Functions() {
		if strings.HasPrefix(function.Name(), "llvm.lifetime.") {
			for _, call := range function.Users() {
				call.Erase()
			}
		}
	}
	return nil
}

func markUnordered(builtIn llvm.Value) {
	if name := builtIn.Name(); !strings.HasPrefix(catalog.Family(name), "atom") || strings.Contains(name, "U7_Atomic") {
		return
	}
	for instruction := range builtIn.Instructions() {
		if rewrite.IsUpdate(instruction) {
			instruction.SetFlagMetadata(unordered)
		}
	}
}

// isExposed reports whether a built-in is checked by its instructions. The pointers of the others are handles, or
// are checked at the call.
func isExposed(builtIn llvm.Value) bool {
	family := catalog.Family(builtIn.Name())
	if strings.HasSuffix(family, "_fence") {
		return true
	}
	for _, word := range []string{"__brood_", "_image", "_pipe", "_event", "enqueue_marker", "reserve_id", "prefetch"} {
		if strings.Contains(family, word) {
			return false
		}
	}
	return slices.ContainsFunc(builtIn.Parameters(), isPointer)
}

func isPointer(value llvm.Value) bool { return value.Type().Kind() == llvm.PointerKind }

// staysInMemory reports whether a variable is an array, or is accessed out of bounds at a constant offset.
func staysInMemory(b llvm.Builder, variable llvm.Value) bool {
	isArray := variable.AllocatedType().Kind() == llvm.ArrayKind && variable.Name() != "" // the captures of a block have no name
	return isArray || isOverrun(b, variable, 0, variableBytes(variable))
}

func variableBytes(variable llvm.Value) int64 {
	count, _ := variable.Operand(0).Int()
	return count * variable.Block().Function().Module().Layout().Size(variable.AllocatedType())
}

func isOverrun(b llvm.Builder, pointer llvm.Value, offset, bytes int64) bool {
	layout := pointer.Block().Function().Module().Layout()
	return slices.ContainsFunc(pointer.Users(), func(user llvm.Value) bool {
		if user.Opcode() == llvm.GetElementPtr {
			if slices.ContainsFunc(user.Operands()[1:], func(index llvm.Value) bool { _, ok := index.Int(); return !ok }) {
				return false
			}
			step, _ := displacement(b, layout, user).Int()
			return isOverrun(b, user, offset+step, bytes)
		}
		return slices.ContainsFunc(partsOf(b, layout, user), func(p part) bool {
			size, _ := p.bytes.Int()
			return user.Operand(p.addressAt) == pointer && (offset < 0 || offset+size > bytes)
		})
	})
}
