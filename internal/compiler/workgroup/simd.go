package workgroup

import (
	"cmp"
	"math"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/mark"
	"brood/internal/compiler/shape"
	"brood/internal/compiler/simd"
	"brood/internal/program"
)

// SIMD runs the work-items of a row of the group in the lanes of a vector. A version of one lane
// serves narrow groups, ranges whose ids pass 31 bits, and kernels that the vectorizer declines.
func SIMD(module llvm.Module, kernels []llvm.Value, options Options) ([]program.GroupReport, error) {
	return compileAll(module, kernels, options, func(k *kernel) (*version, error) {
		if k.fillsRegisters() {
			k.fallback = "its own vectors fill the registers"
			return k.compile(strategy{lanes: 1})
		}
		versions, err := k.compileVectors()
		if err != nil {
			k.fallback = err.Error()
			return k.compile(strategy{lanes: 1, plain: true})
		}
		isBlock := mark.Has(k.function.Attributes(), mark.CaptureOffset)
		if k.UsualRanges && !isBlock && k.subGroupSize == 0 && versions[0].along == 0 {
			return k.choose(versions), nil
		}
		scalar, err := k.compile(strategy{lanes: 1})
		if err != nil {
			return nil, err
		}
		return k.choose(append(versions, scalar)), nil
	})
}

// compileVectors returns the widest version first. Where the runtime may cut the range as it likes,
// groups can be made to suit the best version, so that is the only one, as it is for a required size.
func (k *kernel) compileVectors() ([]*version, error) {
	native := strategy{lanes: cmp.Or(int(k.subGroupSize), k.Lanes)}
	it, err := k.prepare(native)
	if err != nil {
		return nil, err
	}
	best, err := it.arrange()
	if err != nil {
		return nil, err
	}
	var versions []*version
	switch {
	case !k.seesGroups:
		it.strategy = best
	case k.requiredSize(0) > 0:
		it.lanes = k.fitLanes(best.lanes)
	case best != native:
		wide, err := k.compile(best)
		if err != nil {
			return nil, err
		}
		versions = append(versions, wide)
	}
	last, err := it.finish()
	return append(versions, last), err
}

// choose makes a version that picks, for each group, the first of some versions that suits it.
// The last takes all other groups.
func (k *kernel) choose(versions []*version) *version {
	if len(versions) == 1 {
		return versions[0]
	}
	all := *versions[0]
	for _, v := range versions {
		all.fixedBytes, all.itemBytes = max(all.fixedBytes, v.fixedBytes), max(all.itemBytes, v.itemBytes)
		all.waits = all.waits || v.waits
	}
	all.run = k.newGroupFunction("", all.waits)
	for i, v := range versions {
		v.run.Attributes().Add("noinline")
		if i == len(versions)-1 {
			k.Return(k.Call(v.run, all.run.Parameters()...))
			break
		}
		suited, other := k.AddBlock("suited"), k.AddBlock("other")
		k.Branch(k.suits(v, all.run.Parameter(groupParameter), max(versions[i+1].lanes+1, program.UsualWidth)), suited, other)
		k.AtEnd(suited)
		k.Return(k.Call(v.run, all.run.Parameters()...))
		k.AtEnd(other)
	}
	return &all
}

func (k *kernel) suits(v *version, group llvm.Value, narrowest int) llvm.Value {
	suits := k.ICmp(llvm.UGE, k.read(group, localSizeField+field(v.along)), k.Int64(int64(narrowest)))
	for dimension := range field(3) {
		end := k.Add(k.read(group, globalOffsetField+dimension), k.read(group, globalSizeField+dimension))
		suits = k.And(suits, k.ICmp(llvm.ULE, end, k.Int64(math.MaxInt32)))
	}
	if k.subGroupSize > 0 {
		suits = k.And(suits, k.rowsAreSubGroups(group))
	}
	return suits
}

// gangShapes analyses the item function, or one of its regions, for the lanes of a vector.
func (it *item) gangShapes(graph *flow.Graph) *shape.Analysis {
	function := graph.Nodes[0].Block.Function()
	consecutive := shape.Shape{Stride: 1}
	return shape.OfGang(graph, map[llvm.Value]shape.Shape{
		function.Parameter(laneParameter):                consecutive,
		function.Parameter(localIDParameter + it.along):  consecutive,
		function.Parameter(globalIDParameter + it.along): consecutive,
	}, it.lanes)
}

// widen replaces a region's function by that of a gang.
func (it *item) widen(region *region) error {
	graph, err := flow.Normalize(region.function)
	if err != nil {
		return err
	}
	shapes := it.gangShapes(graph)
	if serial := simd.OutlineSerialLoop(shapes, it.lanes); !serial.IsNil() {
		it.Explainer.noteSerialLoop(serial)
		it.unlockUnsharedAtomics(serial)
		if err := it.vectorizeLoops(serial); err != nil {
			return err
		}
		return it.widen(region)
	}
	if simd.MarkRowWalks(shapes) {
		if err := region.function.RunPasses("loop-unroll<O2;no-partial;no-runtime;no-peeling>,simplifycfg,early-cse", it.Machine); err != nil {
			return err
		}
		if graph, err = flow.Normalize(region.function); err != nil {
			return err
		}
		shapes = it.gangShapes(graph)
	}
	options := simd.Options{Lanes: it.lanes, HasMaskRegisters: it.Lanes >= simd.MaskRegisterLanes, Storage: storageIn(region.function)}
	if simd.MergeNeighbours(shapes, options) {
		shapes = it.gangShapes(graph)
	}
	widened, err := it.Explainer.widen(shapes, options)
	if err != nil {
		return err
	}
	region.function.Erase()
	region.function = widened
	return widened.RunPasses("sroa,early-cse,adce", it.Machine)
}

// vectorizeLoops lets LLVM use vectors within a work-item, in code that runs one at a time.
func (it *item) vectorizeLoops(function llvm.Value) error {
	return function.RunPasses("simplifycfg,loop(indvars),loop-vectorize", it.Machine)
}
