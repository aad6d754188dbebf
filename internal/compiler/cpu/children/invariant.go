package children

import (
	"slices"
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/abi"
)

// A capture is invariant if it only hands on a constant, or an argument of the host's launch. All the children of a bundle
// descend from one such launch, so lanes that each run a child find the same value. This is constant propagation from
// block to block, byte by byte, since captures are copied in pieces of any type.

const capturesHint = "__brood_captures_of"

// origin is a byte of a constant or of a parameter. The zero origin is that of a byte which varies.
type origin struct {
	value llvm.Value
	index int64
}

// transfer is a store or a copy into a block's captures.
type transfer struct {
	block     llvm.Value
	to, bytes int64
	from      origin
}

type invariance struct {
	layout    llvm.Layout
	transfers []transfer
	// origins has the bytes of captures that have been seen to be written, by the block's parameter.
	origins    map[origin]origin
	isOnlyRead map[llvm.Value]bool
}

// markInvariantCaptures also removes the hints.
func markInvariantCaptures(module llvm.Module, kernels []llvm.Value) {
	hint := module.Function(capturesHint)
	if hint.IsNil() {
		return
	}
	a := invariance{layout: module.Layout(), origins: map[origin]origin{}, isOnlyRead: map[llvm.Value]bool{}}
	for _, call := range hint.Users() {
		if block := call.Operand(0); read(block, attribute.ArgumentBytes) > read(block, attribute.CaptureOffset) {
			a.addTransfers(block, call, 0)
		}
		call.Replace(call.Operand(1))
	}
	for a.propagate() {
	}
	for _, block := range kernels {
		if read(block, attribute.RecordBytes) > 0 {
			block.Attributes().SetText(attribute.InvariantCaptures, a.describe(block))
		}
	}
}

func capturesOf(block llvm.Value) llvm.Value {
	parameters := block.Parameters()
	return parameters[len(parameters)-1]
}

// addTransfers finds what is written through a pointer into a block's captures.
func (a *invariance) addTransfers(block, pointer llvm.Value, offset int64) {
	for _, user := range pointer.Users() {
		t := transfer{block: block, bytes: read(block, attribute.ArgumentBytes)} // anything else spoils all
		if base, step, ok := rewrite.ConstantStep(a.layout, user); ok && base == pointer {
			a.addTransfers(block, user, offset+step)
			continue
		}
		if user.Opcode() == llvm.Store && user.Operand(1) == pointer {
			t = transfer{block, offset, a.layout.Size(user.Operand(0).Type()), a.originOf(user.Operand(0))}
		} else if user.IntrinsicName() == "llvm.memcpy" && user.Operand(0) == pointer {
			if bytes, ok := user.Operand(2).Int(); ok {
				t = transfer{block, offset, bytes, a.originAt(user.Operand(1))}
			}
		}
		a.transfers = append(a.transfers, t)
	}
}

func (a *invariance) originOf(value llvm.Value) origin {
	switch {
	case value.IsConstant(), value.IsParameter() && !isBlock(value.Owner()) && !isByValue(value):
		return origin{value: value}
	case value.Opcode() == llvm.Load:
		return a.originAt(value.Operand(0))
	case value.Opcode() == llvm.BitCast:
		return a.originOf(value.Operand(0))
	default:
		return origin{}
	}
}

// originAt is that of the memory at an address: a struct among the arguments, or a block's own captures.
func (a *invariance) originAt(address llvm.Value) origin {
	var offset int64
	for base, step, ok := rewrite.ConstantStep(a.layout, address); ok; base, step, ok = rewrite.ConstantStep(a.layout, address) {
		address, offset = base, offset+step
	}
	if !address.IsParameter() || !isByValue(address) {
		return origin{}
	}
	if _, known := a.isOnlyRead[address]; !known {
		a.isOnlyRead[address] = isOnlyRead(address)
	}
	if !a.isOnlyRead[address] {
		return origin{}
	}
	return origin{address, offset}
}

func isBlock(kernel llvm.Value) bool {
	return attribute.Has(kernel.Attributes(), attribute.CaptureOffset)
}

func isByValue(parameter llvm.Value) bool {
	kernel := parameter.Owner()
	return !kernel.ParameterAttributes(slices.Index(kernel.Parameters(), parameter)).Type("byval").IsNil()
}

func isOnlyRead(pointer llvm.Value) bool {
	return !slices.ContainsFunc(pointer.Users(), func(user llvm.Value) bool {
		reads := user.Opcode() == llvm.Load || user.IntrinsicName() == "llvm.memcpy" && user.Operand(0) != pointer
		return !reads && (user.Opcode() != llvm.GetElementPtr || !isOnlyRead(user))
	})
}

// propagate reports whether it has learnt anything.
func (a *invariance) propagate() (changed bool) {
	for _, t := range a.transfers {
		isHandedOn := t.from != (origin{}) && t.from.value.IsParameter() && isBlock(t.from.value.Owner())
		for i := range min(t.bytes, abi.MaxRecordBytes-t.to) {
			from, isWritten := t.from, true
			if from != (origin{}) {
				from.index += i
			}
			if isHandedOn && from.index >= abi.MaxRecordBytes {
				from = origin{}
			} else if isHandedOn {
				from, isWritten = a.origins[from]
			}
			to := origin{capturesOf(t.block), t.to + i}
			if old, isKnown := a.origins[to]; isWritten && !isKnown {
				a.origins[to], changed = from, true
			} else if isWritten && old != from && old != (origin{}) {
				a.origins[to], changed = origin{}, true
			}
		}
	}
	return changed
}

// describe gives the text of attribute.InvariantCaptures. A byte that is never written may as well be invariant.
func (a *invariance) describe(block llvm.Value) string {
	var text strings.Builder
	for i := range read(block, attribute.ArgumentBytes) {
		if from, isWritten := a.origins[origin{capturesOf(block), i}]; isWritten && from == (origin{}) {
			text.WriteByte('v')
		} else {
			text.WriteByte('i')
		}
	}
	return text.String()
}
