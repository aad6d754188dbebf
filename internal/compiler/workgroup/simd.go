package workgroup

import (
	"cmp"
	"math"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
	"brood/internal/compiler/simd"
	"brood/internal/program"
)

const (
	// fewestLanes is the narrowest group that is worth a vector.
	fewestLanes = 3
	// maskRegisterLanes is the width from which x86 has mask registers.
	maskRegisterLanes = 16
)

// SIMD runs the work-items of a row of the group in the lanes of a vector. A version of one lane
// serves narrow groups, ranges whose ids pass 31 bits, and kernels that the vectorizer declines.
func SIMD(module llvm.Module, kernels []llvm.Value, options Options) ([]program.GroupReport, error) {
	return compileAll(module, kernels, options, func(k *kernel) (*version, error) {
		vector, err := k.compile(strategy{lanes: cmp.Or(int(k.subGroupSize), options.Lanes)})
		if err != nil {
			k.fallback = err.Error()
			return k.compile(strategy{lanes: 1, plain: true})
		}
		scalar, err := k.compile(strategy{lanes: 1})
		if err != nil {
			return nil, err
		}
		return k.choose(vector, scalar), nil
	})
}

// choose makes a version that picks one of two for each group.
func (k *kernel) choose(vector, scalar *version) *version {
	both := *vector
	both.fixedBytes = max(vector.fixedBytes, scalar.fixedBytes)
	both.itemBytes = max(vector.itemBytes, scalar.itemBytes)
	both.waits = vector.waits || scalar.waits
	both.run = k.newGroupFunction("", both.waits)

	group := both.run.Parameter(groupParameter)
	suits := k.ICmp(llvm.UGE, k.read(group, localSizeField), k.Int64(fewestLanes))
	for dimension := range field(3) {
		end := k.Add(k.read(group, globalOffsetField+dimension), k.read(group, globalSizeField+dimension))
		suits = k.And(suits, k.ICmp(llvm.ULE, end, k.Int64(math.MaxInt32)))
	}
	if k.subGroupSize > 0 {
		suits = k.And(suits, k.rowsAreSubGroups(group))
	}
	sides := []llvm.Block{k.AddBlock("vector"), k.AddBlock("scalar")}
	k.Branch(suits, sides[0], sides[1])
	for i, side := range []*version{vector, scalar} {
		side.run.Attributes().Add("noinline")
		k.AtEnd(sides[i])
		k.Return(k.Call(side.run, both.run.Parameters()...))
	}
	return &both
}

// gangShapes analyses the item function, or one of its regions, for the lanes of a vector.
func (it *item) gangShapes(graph *flow.Graph) *shape.Analysis {
	function := graph.Nodes[0].Block.Function()
	consecutive := shape.Shape{Stride: 1}
	return shape.OfGang(graph, map[llvm.Value]shape.Shape{
		function.Parameter(laneParameter):     consecutive,
		function.Parameter(localIDParameter):  consecutive,
		function.Parameter(globalIDParameter): consecutive,
	}, it.lanes)
}

// maskIsFree holds with mask registers, in the frame. Buffers are streamed from memory, and there
// masked loads are up to three times slower: they seem not to train the prefetcher.
func (it *item) maskIsFree(function llvm.Value) func(llvm.Value) bool {
	return func(pointer llvm.Value) bool {
		return it.Lanes >= maskRegisterLanes &&
			(pointsInto(pointer, function.Parameter(frameParameter)) || pointsInto(pointer, function.Parameter(recordParameter)))
	}
}

// widen replaces a region's function by that of a gang.
func (it *item) widen(region *region) error {
	graph, err := flow.Normalize(region.function)
	if err != nil {
		return err
	}
	shapes, options := it.gangShapes(graph), simd.Options{Lanes: it.lanes, MaskIsFree: it.maskIsFree(region.function)}
	if simd.OutlineSerialLoops(shapes, options) {
		return it.widen(region)
	}
	widened, err := simd.Widen(shapes, options)
	if err != nil {
		return err
	}
	region.function.Erase()
	region.function = widened
	return widened.RunPasses("sroa,early-cse,adce", it.Machine)
}
