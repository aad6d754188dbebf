package lower

import (
	"cmp"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// Clang makes a literal {size, alignment, invoke, captures...} of each block. It is an alloca that
// is filled where the block is defined or, without captures, a global.
const firstCaptureField = 3

// block is one block of the source.
type block struct {
	// invoke is Clang's function, whose parameter literalIndex points to the literal.
	invoke       llvm.Value
	literalIndex int
	literal      llvm.Value
	captures     []*capture

	// function takes the captures in place of the literal, and kernel runs it when it is enqueued.
	function, kernel llvm.Value
	// captureBytes and captureAlignment describe the copy of the captures that a child gets.
	captureBytes, captureAlignment int64
}

// capture is one captured variable.
type capture struct {
	field   int64
	content llvm.Type
	// alignment is what Clang's code assumes, which follows from the place in the literal.
	alignment int64
	// slot is set where the block is defined: to the value or, for an array, to its address.
	slot llvm.Value
	// offset is the place in a child's copy.
	offset int64
}

func (c *capture) isArray() bool  { return c.content.Kind() == llvm.ArrayKind }
func (c *capture) isStruct() bool { return c.content.Kind() == llvm.StructKind }

// findBlocks relies on OpenCL C having no function pointers: only a literal stores a function's address.
func findBlocks(module llvm.Module) []*block {
	var blocks []*block
	for function := range module.Functions() {
		if literal := literalOf(function); !literal.IsNil() {
			found := &block{invoke: function, literal: literal}
			if function.ParameterAttributes(0).Has("sret") {
				found.literalIndex = 1
			}
			found.findCaptures(module.Layout())
			blocks = append(blocks, found)
		}
	}
	alignArrays(blocks)
	for _, found := range blocks {
		found.layOutCaptures(module.Layout())
	}
	return blocks
}

func literalOf(function llvm.Value) llvm.Value {
	for _, address := range function.Users() {
		if !address.IsConstantExpression() {
			continue
		}
		for _, user := range address.Users() {
			if user.Opcode() == llvm.Store && user.Operand(1).Opcode() == llvm.GetElementPtr {
				return user.Operand(1).Operand(0)
			}
			if user.IsConstant() && user.Type().Kind() == llvm.StructKind && user.HasUsers() {
				return user.Users()[0]
			}
		}
	}
	return llvm.Value{}
}

// fieldsOf returns the instructions that address the fields of a literal, by field.
func fieldsOf(literal llvm.Value) map[int64][]llvm.Value {
	fields := map[int64][]llvm.Value{}
	for _, user := range literal.Users() {
		if user.Opcode() == llvm.GetElementPtr {
			field, _ := user.Operand(2).Int()
			fields[field] = append(fields[field], user)
		}
	}
	return fields
}

func (k *block) findCaptures(layout llvm.Layout) {
	if k.literal.Opcode() != llvm.Alloca {
		return
	}
	fields, content := fieldsOf(k.literal), k.literal.AllocatedType()
	for field := firstCaptureField; field < content.Len(); field++ {
		if fields[int64(field)] == nil {
			continue // padding
		}
		offset := layout.Offset(content, field)
		k.captures = append(k.captures, &capture{
			field: int64(field), content: content.Member(field), alignment: min(k.literal.Alignment(), offset&-offset),
		})
	}
}

// alignArrays gives all captured arrays one alignment. Blocks pass them on by reference, so each
// must satisfy what the code of any block assumes.
func alignArrays(blocks []*block) {
	var arrays []*capture
	var alignment int64
	for _, found := range blocks {
		for _, c := range found.captures {
			if c.isArray() {
				arrays, alignment = append(arrays, c), max(alignment, c.alignment)
			}
		}
	}
	for _, array := range arrays {
		array.alignment = alignment
	}
}

// layOutCaptures packs the captures for a child, the most aligned first.
func (k *block) layOutCaptures(layout llvm.Layout) {
	alignmentOf := func(c *capture) int64 {
		if portable.IsAggregate(c.content) {
			return c.alignment
		}
		return layout.Alignment(c.content)
	}
	k.captureAlignment = 1
	for _, c := range slices.SortedStableFunc(slices.Values(k.captures), func(a, b *capture) int {
		return cmp.Compare(alignmentOf(b), alignmentOf(a))
	}) {
		c.offset = portable.AlignUp(k.captureBytes, alignmentOf(c))
		k.captureBytes = c.offset + max(layout.Size(c.content), 1)
		k.captureAlignment = max(k.captureAlignment, alignmentOf(c))
	}
}
