package workgroup

import (
	"brood/internal/compiler/flow"
	"brood/internal/compiler/mark"
)

// optimize simplifies the kernel while it is still one function of one work-item. It leaves out the
// passes that duplicate or thread branches, which would only add divergent ones.
func (it *item) optimize() error {
	if mark.Has(it.function.Attributes(), mark.Unoptimised) {
		return nil
	}
	stages := []func() error{it.passes("sroa,early-cse,memcpyopt"), it.combineAnd("simplifycfg")}
	if !it.plain {
		stages = append(stages, it.passes("loop-mssa(loop-rotate,licm),loop-unroll<O2;no-partial;no-runtime;no-peeling>,sroa,gvn<no-pre>,sccp"),
			it.forwardStores, it.combineAnd("dse,simplifycfg"))
	}
	if it.whole {
		stages = append(stages, it.joinBranches, it.passes("early-cse,instsimplify"))
	} else if it.lanes > 1 {
		stages = append(stages, it.passes("scalarizer,early-cse,instsimplify"))
	}
	for _, stage := range append(stages, it.passes("adce")) {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func (it *item) passes(names string) func() error {
	return func() error { return it.function.RunPasses(names, it.Machine) }
}

func (it *item) combineAnd(names string) func() error {
	return func() error {
		// LLVM sinks whole chains into a block that returns, which keeps all their operands alive across barriers.
		flow.MergeEnds(it.function)
		return it.function.RunPasses("instcombine<no-verify-fixpoint>,"+names, it.Machine)
	}
}

func (it *item) forwardStores() error {
	it.function.Attributes().Add("optsize") // or LLVM copies loops, to test for overlap as they run
	defer it.function.Attributes().Remove("optsize")
	return it.function.RunPasses("loop-simplify,loop-load-elim", it.Machine)
}

func (it *item) joinBranches() error {
	if err := it.function.RunPasses("simplifycfg<bonus-inst-threshold=2>", it.Machine); err != nil {
		return err
	}
	it.joinElementTests()
	return nil
}
