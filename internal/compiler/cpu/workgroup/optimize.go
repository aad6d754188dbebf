package workgroup

import (
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

func combineAnd(passes string) func(*item) error {
	return func(it *item) error {
		// LLVM sinks whole chains into a block that returns, which keeps all their operands alive across barriers.
		flow.MergeEnds(it.function)
		return it.function.RunPasses("instcombine<no-verify-fixpoint>,"+passes, it.Machine)
	}
}

// hoistInvariants keeps LLVM from regrouping an index such as start + i + x, which it does if the inner sum
// has no other use. That would lose the promise that the index does not wrap, on which strides rest.
func (it *item) hoistInvariants() error {
	const use = "llvm.fake.use"
	for _, sum := range slices.Collect(it.function.Instructions()) {
		if isExactSum(sum) && endsAsIndex(sum.OnlyUser()) {
			it.After(sum)
			it.Intrinsic(use, nil, sum)
		}
	}
	err := it.function.RunPasses("loop-mssa(loop-rotate,licm)", it.Machine)
	for call := range it.function.Instructions() {
		if call.IntrinsicName() == use {
			call.Erase()
		}
	}
	return err
}

func isExactSum(value llvm.Value) bool {
	return !value.IsNil() && value.Opcode() == llvm.Add && value.HasNoSignedWrap() && value.Type().Kind() == llvm.IntegerKind && value.Type().Bits() == 32
}

func endsAsIndex(sum llvm.Value) bool {
	const maxTerms = 8
	for range maxTerms {
		if !isExactSum(sum) {
			break
		}
		if slices.ContainsFunc(sum.Users(), func(user llvm.Value) bool { return user.Opcode() == llvm.SExt || user.Opcode() == llvm.ZExt }) {
			return true
		}
		sum = sum.OnlyUser()
	}
	return false
}

// unrollArrayLoops makes the indices of small private arrays constant. The next pass unrolls the inner loops whose length that reveals.
func (it *item) unrollArrayLoops() error {
	limits := rewrite.Unrolling{MaxArrayBytes: 4 * it.Model.MaxUnrolledArrayWords, MaxInstructions: it.Model.MaxUnrolledForArray}
	isRequested, err := limits.RequestForArrays(it.function)
	if !isRequested {
		return err
	}
	return it.function.RunPasses(unrollFully+",instsimplify,simplifycfg", it.Machine)
}

func (it *item) forwardStores() error {
	graph, err := flow.Normalize(it.function)
	if err != nil {
		return err
	}
	rewrite.FoldLaggingCounters(it.Builder, graph)
	needs, isChanged := it.memoryOf(it.function).ForwardStores(it.Builder, graph)
	if it.needs |= needs; isChanged {
		return it.function.RunPasses("adce", it.Machine)
	}
	return nil
}

// boundIndices serves each direction that the lanes may yet take.
func (it *item) boundIndices() error {
	graph, err := flow.Normalize(it.function)
	if err != nil {
		return err
	}
	it.needs |= it.gangOf(it.gangShapes(graph)).BoundIndices(it.Builder)
	if turned := *it; isUnplanned(it) && !it.SeesGroups && it.parameter(globalIDParameter+1).HasUsers() {
		turned.Along = 1
		it.needs |= turned.gangOf(turned.gangShapes(graph)).BoundIndices(it.Builder)
	}
	return nil
}

func (it *item) joinStores() error {
	graph, err := flow.Normalize(it.function)
	if err == nil {
		access.JoinStores(it.Builder, it.layout, graph)
	}
	return err
}
