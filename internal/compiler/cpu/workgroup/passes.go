package workgroup

import (
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/pass"
)

// preparing makes an item function, and simplifies it while it is still in one piece. Nothing here depends on
// how many lanes there are, if there are several. No pass duplicates or threads branches, which would add divergent ones.
var preparing = pass.NewTable(
	pass.Required("item-function", pass.Infallible((*item).copyKernel)),
	pass.Optional("separate-locals", pass.Infallible((*item).separateLocals)).When(usesShapes),
	pass.Required("local-variables", pass.Infallible((*item).placeLocalVariables)),
	pass.Required("intrinsics", pass.Infallible((*item).implementIntrinsics)),
	pass.Optional("id-ranges", pass.Infallible((*item).boundIDs)).When(inLanes),
	pass.Required("promote", inLLVM("sroa,early-cse,memcpyopt")).When(isOptimised),
	pass.Optional("copy-by-words", (*item).copyByWords).When(usesShapes).After("promote"),
	pass.Required("combine", combineAnd("simplifycfg")).When(isOptimised),
	pass.Required("order-pipes", (*item).orderPipeCalls).When(func(it *item) bool { return it.OrdersPipes && !it.alone }),
	pass.Required("rotate", inLLVM("loop(loop-rotate)")).When(func(it *item) bool { return it.plain && it.UsesPipes }), // so that retries show
	pass.Optional("separate-buffers", (*item).separateBuffers).When(func(it *item) bool { return usesShapes(it) && it.hasSeparateBuffers() && !it.UsesPipes }),
	pass.Optional("hoist", (*item).hoistInvariants).When(usesShapes),
	pass.Optional("prove-checks", inLLVM("loop(indvars),correlated-propagation,simplifycfg")).When(isChecked).After("hoist"),
	pass.Optional("unroll-array-loops", (*item).unrollArrayLoops).When(usesShapes).After("hoist", "order-pipes"),
	pass.Optional("unroll", inLLVM(unrollFully+",sroa,gvn<no-pre>,sccp")).When(usesShapes).After("hoist", "order-pipes"),
	pass.Required("combine-again", combineAnd("dse,simplifycfg")).When(usesShapes),
	pass.Optional("forward-stores", (*item).forwardStores).When(usesShapes).After("combine-again"),
	pass.Optional("join-stores", (*item).joinStores).When(inLanes).After("combine-again"),
	pass.Optional("bound-indices", (*item).boundIndices).When(inLanes).After("join-stores"),
	pass.Required("plan-unvectorized", (*item).planUnvectorized).When(isUnplanned).After("combine-again"),
	pass.Optional("scalarize", inLLVM("scalarizer")).When(func(it *item) bool { return isScalarised(it) && isKept(it) }).After("plan-unvectorized"),
	pass.Required("clean", inLLVM("early-cse,instsimplify")).When(func(it *item) bool { return it.Unscalarised || it.Lanes > 1 }),
	pass.Required("dead-code", inLLVM("adce")).When(isOptimised),
	pass.Required("count-loops", (*item).countLoops).When(func(it *item) bool { return it.quick || it.isLeanWithoutVectors() }),
	pass.Required("pipe-rates", (*item).answerRateQuestions),
	pass.Required("plan-gangs", (*item).planGangs).When(isUnplanned).After("scalarize", "pipe-rates"),
)

// finishing turns an item function into a function that runs a work-group.
var finishing = pass.NewTable(
	pass.Required("explain-costs", (*item).noteCosts).When(func(it *item) bool { return it.Explainer != nil }),
	pass.Optional("unshared-atomics", pass.Infallible((*item).markUnsharedAtomics)).When(usesShapes),
	pass.Optional("interleave-arrays", (*item).interleaveArrays).When(isScalarised),
	pass.Required("private-memory", pass.Infallible((*item).placePrivateMemory)).After("interleave-arrays"),
	pass.Required("yield-points", (*item).addYieldPoints).After("private-memory"),
	pass.Optional("pipe-runs", pass.Infallible((*item).addRuns)).When(isAlone).After("yield-points"),
	pass.Required("settle-waits", (*item).settleWaits).When(func(it *item) bool { return it.waits || it.UsesPipes }).After("pipe-runs"),
	pass.Required("sub-groups", (*item).placeSubGroupBarriers).After("settle-waits"),
	pass.Optional("limit-overlap", (*item).limitOverlap).When(func(it *item) bool { return usesShapes(it) || it.quick }).After("sub-groups"),
	pass.Required("regions", (*item).cut).After("limit-overlap"),
	pass.Optional("defer-atomics", eachRegion((*item).deferAtomics)).When((*item).hidesUpdates).After("regions"),
	pass.Optional("skip-empty-atomics", eachRegion((*item).skipEmptyUpdates)).When((*item).hidesUpdates).After("defer-atomics"),
	pass.Optional(string(plan.ScalarLoops), eachRegion((*item).outlineScalarLoops)).When(isScalarised).After("regions"),
	pass.Optional("sparse-gangs", eachRegion((*item).finishSparseGangsByLane)).When(isScalarised).After("scalar-loops"),
	pass.Optional("row-walks", eachRegion((*item).unrollRowWalks)).When(inLanes).After("scalar-loops"),
	pass.Optional("merge-accesses", eachRegion((*item).mergeAccesses)).When(inLanes).After("row-walks"),
	pass.Optional("shared-iterations", eachRegion((*item).peelSharedIterations)).When(inLanes).After("sparse-gangs", "merge-accesses"),
	pass.Optional("prefetch", eachRegion((*item).prefetchForLaterGroups)).When(inLanes).After("merge-accesses"),
	pass.Optional("relieve-pressure", eachRegion(func(it *item, r *region) error { it.gangOf(r.shapes).RelievePressure(); return nil })).When(isScalarised).After("merge-accesses"),
	pass.Optional("jam-rows", eachRegion((*item).jamRows)).When(isScalarised).After("prefetch"),
	pass.Optional("gang-checks", eachRegion((*item).checkWholeGangs)).When(func(it *item) bool { return it.IsChecked && inLanes(it) }).After("sparse-gangs"),
	pass.Optional("solve-guards", eachRegion((*item).solveGuards)).When(inLanes).After("prefetch", "gang-checks"),
	pass.Required("vectorize", eachRegion((*item).widen)).When(inLanes).After("jam-rows", "solve-guards"),
	pass.Optional("vectorize-loops", (*item).vectorizeLoops).When(usesShapes).After("scalar-loops"),
	pass.Required("publish-runs", eachRegion((*item).publishRuns)).When(isAlone).After("vectorize-loops"),
	pass.Required("unlock-atomics", eachRegion(func(it *item, r *region) error { it.unlockAtomicsIn(r.function); return nil })).When(usesShapes).After("vectorize"),
	pass.Required("work-item-loops", pass.Infallible((*item).drive)).After("unlock-atomics"),
)

const unrollFully = "loop-unroll<O2;no-partial;no-runtime;no-peeling>"

func isOptimised(it *item) bool  { return !it.IsUnoptimised && !it.quick }
func usesShapes(it *item) bool   { return !it.plain }
func isChecked(it *item) bool    { return it.IsChecked && !it.plain }
func isAlone(it *item) bool      { return it.alone }
func inLanes(it *item) bool      { return it.Lanes > 1 }
func isScalarised(it *item) bool { return it.Lanes > 1 && !it.Unscalarised }

func inLLVM(passes string) func(*item) error {
	return func(it *item) error { return it.function.RunPasses(passes, it.Machine) }
}

func eachRegion(run func(*item, *region) error) func(*item) error {
	return func(it *item) error {
		for _, region := range it.regions.withCopies() {
			if err := run(it, region); err != nil {
				return err
			}
		}
		return nil
	}
}
