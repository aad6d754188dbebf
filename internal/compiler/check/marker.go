package check

import (
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// A variable starts with the result of a marker, a call that LLVM knows nothing of. Wherever that value has gone
// once the variable is in registers, nothing has been written.
const (
	// markerPrefix is followed by the variable's name, a dot and the type.
	markerPrefix = "brood.unwritten."
	// maxMarkedRuns bounds the code for a variable with much padding. The rest of it counts as written.
	maxMarkedRuns = 64
)

func isMarker(value llvm.Value) bool {
	return value.IsInstruction() && strings.HasPrefix(value.CalleeName(), markerPrefix)
}

func markVariables(b llvm.Builder, function llvm.Value) {
	module := function.Module()
	for _, variable := range slices.DeleteFunc(rewrite.VariablesOf(function), isPadding) {
		t := variable.AllocatedType()
		mark := func(t llvm.Type) llvm.Value {
			return b.Call(module.Declare(markerPrefix+variableName(variable)+"."+t.String(), llvm.FunctionType(t)))
		}
		first := variable
		for first.Opcode() == llvm.Alloca {
			first = first.Next()
		}
		b.Before(first)
		if kind := t.Kind(); kind != llvm.StructKind && kind != llvm.ArrayKind {
			b.Store(mark(t), variable).SetAlignment(variable.Alignment())
			continue
		}
		marker := mark(b.Context.Int(8))
		for _, r := range appendData(nil, module.Layout(), t, 0) {
			fill(b, b.Advance(variable, b.Int64(r.offset)), marker, b.Int64(r.bytes))
		}
	}
}

// isPadding recognises what is left of a struct that LLVM has already taken apart: some bytes that are only copied.
func isPadding(variable llvm.Value) bool {
	t := variable.AllocatedType()
	return t.Kind() == llvm.ArrayKind && t.Element() == t.Context().Int(8) &&
		!slices.ContainsFunc(variable.Users(), func(user llvm.Value) bool { return user.IntrinsicName() == "" })
}

func fill(b llvm.Builder, address, value, bytes llvm.Value) llvm.Value {
	return b.Intrinsic("llvm.memset", []llvm.Type{address.Type(), bytes.Type()}, address, value, bytes, b.Context.Int(1).Zero())
}

// run is some adjacent bytes.
type run struct{ offset, bytes int64 }

// appendData adds the bytes of a type that a program must write before it copies the whole to a buffer. That
// leaves out unions and padding, and with it a struct's arrays of bytes, which is how Clang spells some padding.
func appendData(runs []run, layout llvm.Layout, t llvm.Type, offset int64) []run {
	bytes := layout.Size(t)
	switch t.Kind() {
	case llvm.StructKind:
		for i := range t.Len() {
			member := t.Member(i)
			if !strings.HasPrefix(t.String(), "%union.") && (member.Kind() != llvm.ArrayKind || layout.Size(member.Element()) > 1) {
				runs = appendData(runs, layout, member, offset+layout.Offset(t, i))
			}
		}
		return runs
	case llvm.ArrayKind:
		step := layout.Size(t.Element())
		if element := appendData(nil, layout, t.Element(), 0); len(element) != 1 || element[0].bytes != step {
			for i := 0; i < t.Len() && len(element) > 0 && len(runs) < maxMarkedRuns; i++ {
				runs = appendData(runs, layout, t.Element(), offset+int64(i)*step)
			}
			return runs
		}
	case llvm.VectorKind:
		bytes = int64(t.Len()) * layout.Size(t.Element())
	default:
	}
	if last := len(runs) - 1; last >= 0 && runs[last].offset+runs[last].bytes == offset {
		runs[last].bytes += bytes
		return runs
	}
	return append(runs, run{offset, bytes})
}

// forgetMarkers leaves zeros, so that LLVM draws no conclusions from a read of what was never written.
func forgetMarkers(module llvm.Module) {
	for function := range module.Functions() {
		if strings.HasPrefix(function.Name(), markerPrefix) {
			for _, marker := range function.Users() {
				marker.Replace(marker.Type().Zero())
			}
		} else if strings.HasPrefix(function.Name(), meetingPrefix) {
			for _, meeting := range function.Users() {
				meeting.Erase()
			}
		}
	}
}
