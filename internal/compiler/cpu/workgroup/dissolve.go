package workgroup

import (
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/llvm"
)

// DissolveGroups rewrites a kernel whose groups have one item each, so that it no longer sees them. The runtime then
// joins the groups, and they fill vectors. Local memory becomes private, with bufferBytes for each local parameter.
func DissolveGroups(function llvm.Value, bufferBytes int64) {
	if !canDissolve(function) {
		return
	}
	b := function.Module().Context().NewBuilder()
	defer b.Dispose()
	private := func(t llvm.Type, alignment int64) llvm.Value {
		variable := b.Variable(t)
		variable.SetAlignment(max(alignment, variable.Alignment()))
		return variable
	}
	b.Before(function.Entry().First())
	for i, parameter := range function.Parameters() {
		if attributes := function.ParameterAttributes(i); attribute.Has(attributes, attribute.Local) {
			attributes.RemoveTexts(attribute.Local)
			parameter.ReplaceUses(private(b.Context.Int(8).Array(int(bufferBytes)), frameAlignment))
		}
	}
	variables := map[llvm.Value]llvm.Value{}
	moveLocalVariables(b, function, func(local llvm.Value) llvm.Value {
		if variables[local].IsNil() {
			variables[local] = private(local.ContentType(), local.Alignment())
		}
		return variables[local]
	})
	for call := range function.Instructions() {
		b.Before(call)
		if value := forLoneItem(b, call); !value.IsNil() {
			call.Replace(value)
		}
	}
	function.Attributes().SetText(attribute.DissolvedGroups, "")
}

// canDissolve is false where the runtime, a collective or a test of an address would notice the change.
func canDissolve(function llvm.Value) bool {
	facts := plan.FactsOf(function)
	if !facts.SeesGroups || facts.CallsRuntime || facts.UsesPipes || facts.SubGroupSize > 0 || facts.IsUnoptimised {
		return false
	}
	for instruction := range function.Instructions() {
		if slices.Contains([]string{"__brood_scratch", "__brood_is_local", "__brood_is_private"}, instruction.CalleeName()) {
			return false
		}
	}
	return true
}

// forLoneItem returns what stands for a call about the group, or nil for any other instruction.
func forLoneItem(b llvm.Builder, call llvm.Value) llvm.Value {
	ask := func(name string) llvm.Value {
		query := call.Callee()
		other := query.Module().Declare(name, query.ContentType())
		other.Attributes().Copy(query.Attributes())
		return b.Call(other, call.Operand(0))
	}
	switch call.CalleeName() {
	case "__brood_local_id":
		return call.Type().Zero()
	case "__brood_local_size", "__brood_enqueued_local_size":
		return call.Type().Const(1)
	case "__brood_group_id":
		return b.Sub(ask("__brood_global_id"), ask("__brood_global_offset"))
	case "__brood_num_groups":
		return ask("__brood_global_size")
	case "__brood_barrier":
		return b.Intrinsic("llvm.donothing", nil)
	default:
		return llvm.Value{}
	}
}
