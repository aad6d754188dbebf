package lower

import (
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// Blocks removes Clang's block literals. A block becomes a function that takes each capture as an
// argument: an array by reference, and anything else by value, as it was where the block is defined.
// The function keeps each value in private memory of its own, which is what &x points to. A struct
// whose address goes nowhere needs none, and is read where the definition or the parent left it.
// An enqueued block becomes a kernel as well.
func Blocks(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	blocks := findBlocks(module)
	for _, k := range blocks {
		k.snapshotCaptures(b)
	}
	for _, k := range blocks {
		k.flattenFunction(b)
	}
	lowerEnqueues(b, module, blocks)
	for _, k := range blocks {
		for _, call := range callsOf(k.invoke) {
			k.flattenCall(b, call)
		}
		k.literal.Replace(b.Cast(llvm.IntToPtr, b.Int64(1), k.literal.Type())) // a block is never null
		discard(k.invoke)
	}
}

// snapshotCaptures makes the block's definition fill one slot for each capture, not the literal.
func (k *block) snapshotCaptures(b llvm.Builder) {
	fields := fieldsOf(k.literal)
	for field := range int64(firstCaptureField) {
		for _, address := range fields[field] {
			address.Users()[0].Erase()
			address.Erase()
		}
	}
	for _, c := range k.captures {
		address := fields[c.field][0]
		b.Before(address)
		if c.isArray() {
			c.referToArray(b, address)
			continue
		}
		c.slot = variable(b, c.content, c.alignment)
		address.Replace(c.slot)
	}
}

// referToArray replaces Clang's copy of an array into a field with a note of where the array is.
func (c *capture) referToArray(b llvm.Builder, field llvm.Value) {
	arrayCopy := field.Users()[0]
	array := arrayCopy.Operand(1)
	if array.Opcode() == llvm.Alloca || array.IsGlobalVariable() {
		array.SetAlignment(max(array.Alignment(), c.alignment))
	}
	c.slot = b.Variable(b.Context.Pointer(portable.Generic))
	b.Before(arrayCopy)
	b.Store(inSpace(b, array, portable.Generic), c.slot)
	arrayCopy.Erase()
	field.Erase()
}

// argumentType is how the block's function takes the capture.
func (c *capture) argumentType() llvm.Type {
	switch {
	case c.isArray():
		return c.content.Context().Pointer(portable.Generic)
	case c.isStruct():
		return c.content.Context().Pointer(portable.Private)
	default:
		return c.content
	}
}

// argument reads the capture's slot for a call.
func (c *capture) argument(b llvm.Builder) llvm.Value {
	if c.isStruct() {
		return c.slot
	}
	return b.Get(c.slot)
}

// flattenFunction moves the block's body into a function that has the captures as parameters.
func (k *block) flattenFunction(b llvm.Builder) {
	old := k.invoke.Parameters()
	types := make([]llvm.Type, len(k.captures))
	for i, c := range k.captures {
		types[i] = c.argumentType()
	}
	signature := llvm.FunctionType(k.invoke.ContentType().Result(),
		slices.Replace(typesOf(old), k.literalIndex, k.literalIndex+1, types...)...)
	k.function = k.invoke.Module().AddFunction(blockName(k.invoke.Name())+".body", signature)
	k.function.SetLinkage(llvm.Internal)
	k.function.Attributes().Copy(k.invoke.Attributes())
	k.function.TakeBody(k.invoke)
	for i, parameter := range old {
		index := i
		if i > k.literalIndex {
			index += len(k.captures) - 1
		}
		if i != k.literalIndex {
			parameter.ReplaceUses(k.function.Parameter(index))
			k.function.ParameterAttributes(index).Copy(k.invoke.ParameterAttributes(i))
		}
	}

	literal := old[k.literalIndex]
	fields := fieldsOf(literal)
	b.Before(firstAfterAllocas(k.function))
	homes := make([]llvm.Value, len(k.captures))
	for i, c := range k.captures {
		homes[i] = inSpace(b, c.receive(b, k.function, k.literalIndex+i, fields[c.field]), portable.Generic)
	}
	for i, c := range k.captures {
		for _, address := range fields[c.field] {
			address.Replace(homes[i])
		}
	}
	literal.ReplaceUses(literal.Type().Zero())
}

// receive returns the memory in which the block's function finds the capture, which its
// body reaches through the given addresses.
func (c *capture) receive(b llvm.Builder, function llvm.Value, index int, addresses []llvm.Value) llvm.Value {
	parameter := function.Parameter(index)
	if c.isStruct() && slices.ContainsFunc(addresses, escapes) {
		function.ParameterAttributes(index).SetType("byval", c.content)
		function.ParameterAttributes(index).SetInt("align", c.alignment)
	}
	if portable.IsAggregate(c.content) {
		return parameter
	}
	home := variable(b, c.content, c.alignment)
	b.Store(parameter, home)
	return home
}

// escapes reports whether an address has any use but reading what it points to.
func escapes(address llvm.Value) bool {
	return slices.ContainsFunc(address.Users(), func(user llvm.Value) bool {
		switch user.Opcode() {
		case llvm.Load:
			return false
		case llvm.GetElementPtr, llvm.AddrSpaceCast:
			return escapes(user)
		default:
			return user.IntrinsicName() != "llvm.memcpy" || user.Operand(0) == address
		}
	})
}

func (k *block) flattenCall(b llvm.Builder, call llvm.Value) {
	b.Before(call)
	captures := make([]llvm.Value, len(k.captures))
	for i, c := range k.captures {
		captures[i] = c.argument(b)
	}
	call.Replace(k.call(b, slices.Replace(call.Arguments(), k.literalIndex, k.literalIndex+1, captures...)))
}

func (k *block) call(b llvm.Builder, arguments []llvm.Value) llvm.Value {
	call := b.Call(k.function, arguments...)
	for i := range arguments {
		call.ParameterAttributes(i).Copy(k.function.ParameterAttributes(i))
	}
	return call
}

// blockName turns Clang's __NAME_block_invoke_2 into NAME.block2, which no source name can equal.
func blockName(invoke string) string {
	owner, number, _ := strings.Cut(strings.TrimPrefix(invoke, "__"), "_block_invoke")
	return owner + ".block" + strings.TrimPrefix(number, "_")
}

func firstAfterAllocas(function llvm.Value) llvm.Value {
	instruction := function.Entry().First()
	for instruction.Opcode() == llvm.Alloca {
		instruction = instruction.Next()
	}
	return instruction
}
