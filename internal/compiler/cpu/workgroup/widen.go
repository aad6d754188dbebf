package workgroup

import (
	"brood/internal/compiler/cpu/simd"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// gangShapes analyses the item function, or one of its regions, for the lanes of a vector.
func (it *item) gangShapes(graph *flow.Graph) *shape.Analysis {
	function := graph.Nodes[0].Block.Function()
	consecutive := shape.Shape{Stride: 1}
	parameters := map[llvm.Value]shape.Shape{function.Parameter(laneParameter): consecutive, function.Parameter(localIDParameter + it.along): consecutive}
	if !it.flat {
		parameters[function.Parameter(globalIDParameter+it.along)] = consecutive
	}
	return shape.OfGang(graph, parameters, it.lanes)
}

func (it *item) vectorOptions(function llvm.Value) simd.Options {
	return simd.Options{
		Lanes: it.lanes, Model: it.Model, KeepsLongVectors: it.whole,
		Storage: storageIn(function), Extent: it.extent,
	}
}

// widen replaces a region's function by that of a gang.
func (it *item) widen(region *region) error {
	graph, err := flow.Normalize(region.function)
	if err != nil {
		return err
	}
	shapes := it.gangShapes(graph)
	options := it.vectorOptions(region.function)
	if serial := simd.OutlineSerialLoop(shapes, options); !serial.IsNil() {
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
	if simd.MergeNeighbours(shapes, options) {
		shapes = it.gangShapes(graph)
	}
	if it.prefetchForLaterGroups(shapes, options.Storage) {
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
