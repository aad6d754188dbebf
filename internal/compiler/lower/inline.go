package lower

import (
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
)

const (
	barrierFunction         = "__brood_barrier"
	subGroupBarrierFunction = "__brood_sub_group_barrier"
)

// Inline leaves no calls but those of the target intrinsics and the runtime, and tidies up lightly.
// A work-group compiler then sees each kernel whole.
func Inline(module llvm.Module, machine llvm.TargetMachine) error {
	hasBarriers := !module.Function(barrierFunction).IsNil() || !module.Function(subGroupBarrierFunction).IsNil()
	for function := range module.Functions() {
		if function.IsDeclaration() {
			continue
		}
		if hasBarriers {
			DropNoAlias(function)
		}
		if !isMarked(function) {
			function.SetLinkage(llvm.Internal)
		}
		RequestInlining(function)
	}
	if err := module.RunPasses("function(lower-expect,sroa),always-inline,globaldce", machine); err != nil {
		return err
	}
	if err := answerResultQuestions(module, machine); err != nil {
		return err
	}
	if err := module.RunPasses("function(sroa,early-cse,simplifycfg)", machine); err != nil {
		return err
	}
	dropLifetimes(module)
	return nil
}

// RequestInlining overrides what the source says about inlining a function.
func RequestInlining(function llvm.Value) {
	function.Attributes().Remove("optnone", "noinline", "alwaysinline")
	if strings.HasPrefix(function.Name(), attribute.GangOncePrefix) {
		function.Attributes().Add("noinline", "convergent")
		return
	}
	if strings.HasPrefix(function.Name(), attribute.RarePrefix) {
		function.Attributes().Add("noinline", "cold")
		return
	}
	if strings.HasPrefix(function.Name(), attribute.ByFormatPrefix) {
		function.Attributes().Add("noinline")
		function.Attributes().Remove("convergent")
		for _, call := range callsOf(function) {
			call.Attributes().Remove("convergent")
		}
		return
	}
	if !isMarked(function) {
		function.Attributes().Add("alwaysinline")
	}
	for _, call := range callsOf(function) {
		call.Attributes().Remove("noinline")
	}
}

// DropNoAlias forgets `restrict`, which would let accesses cross a barrier: to LLVM, the other
// work-items' accesses are part of the barrier's call, and so not based on the pointer.
func DropNoAlias(function llvm.Value) {
	calls := callsOf(function)
	for i := range function.Parameters() {
		function.ParameterAttributes(i).Remove("noalias")
		for _, call := range calls {
			call.ParameterAttributes(i).Remove("noalias")
		}
	}
}

// dropLifetimes erases the inliner's markers, which would be wrong for a variable that holds
// the values of many work-items.
func dropLifetimes(module llvm.Module) {
	for function := range module.Functions() {
		if strings.HasPrefix(function.Name(), "llvm.lifetime.") {
			for _, call := range callsOf(function) {
				call.Erase()
			}
			function.Erase()
		}
	}
}
