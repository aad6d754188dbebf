package workgroup

import (
	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/cpu/simd"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// gangShapes analyses the item function, or one of its regions, for the lanes of a vector.
func (it *item) gangShapes(graph *flow.Graph) *shape.Analysis {
	function := graph.Nodes[0].Block.Function()
	consecutive := shape.Shape{Stride: 1}
	parameters := map[llvm.Value]shape.Shape{function.Parameter(laneParameter): consecutive, function.Parameter(localIDParameter + it.Along): consecutive}
	if !it.Flat {
		parameters[function.Parameter(globalIDParameter+it.Along)] = consecutive
	}
	return shape.OfGang(graph, parameters, it.Lanes)
}

func (it *item) gangOf(shapes *shape.Analysis) *access.Gang {
	return &access.Gang{
		Model: it.Model, Runner: it.Runner, Shapes: shapes, Layout: it.layout, Lanes: it.Lanes, Unscalarised: it.Unscalarised,
		ObjectOf: objectsIn(shapes.Graph.Nodes[0].Block.Function()),
	}
}

// analyse brings a region into normal form, and finds its shapes anew.
func (it *item) analyse(r *region) error {
	graph, err := flow.Normalize(r.function)
	if err == nil {
		r.shapes = it.gangShapes(graph)
	}
	return err
}

// outlineScalarLoops turns each loop that is quicker one lane after another into a call, which the emitter then runs so.
func (it *item) outlineScalarLoops(r *region) error {
	var headers []llvm.Block
	for _, loop := range plan.LoopsForScalarCode(it.gangOf(r.shapes)) {
		headers = append(headers, loop.Header.Block)
	}
	for _, header := range headers {
		helper := rewrite.Outline(it.Builder, r.shapes.Graph, r.shapes.Graph.Node(header).Loop)
		it.Explainer.noteScalarLoop(helper)
		it.unlockAtomicsIn(helper)
		it.scalarCode = append(it.scalarCode, helper)
		if err := it.analyse(r); err != nil {
			return err
		}
	}
	return nil
}

func (it *item) unrollRowWalks(r *region) error {
	gang, found := it.gangOf(r.shapes), false
	for _, loop := range r.shapes.Graph.Loops {
		if steps := gang.WalkSteps(loop); steps > 0 {
			loop.Header.Block.Terminator().RequestUnrolling(steps)
			found = true
		}
	}
	if !found {
		return nil
	}
	if err := r.function.RunPasses(unrollFully+",simplifycfg,early-cse", it.Machine); err != nil {
		return err
	}
	return it.analyse(r)
}

func (it *item) mergeAccesses(r *region) error {
	if it.gangOf(r.shapes).Merge() {
		r.shapes = it.gangShapes(r.shapes.Graph)
	}
	return nil
}

// widen replaces a region's function by that of a gang.
func (it *item) widen(r *region) error {
	gang := it.gangOf(r.shapes)
	it.Explainer.noteGang(gang)
	widened, err := simd.Widen(simd.Options{Gang: *gang, Extent: it.extent, IsWorthSkipping: func(nodes []*flow.Node) bool { return plan.IsWorthSkipping(it.Model, nodes) }})
	if err != nil {
		return err
	}
	r.function.Erase()
	r.function, r.shapes = widened, nil
	return widened.RunPasses("sroa,early-cse,adce", it.Machine)
}

// vectorizeLoops lets LLVM use vectors within a work-item, in code that runs one at a time.
func (it *item) vectorizeLoops() error {
	for _, function := range it.scalarCode {
		if err := function.RunPasses("simplifycfg,loop(indvars),loop-vectorize", it.Machine); err != nil {
			return err
		}
	}
	return nil
}
