package workgroup

import (
	"slices"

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
		Model: it.Model, Runner: it.Runner, Shapes: shapes, Lanes: it.Lanes, Unscalarised: it.Unscalarised,
		Memory: it.memoryOf(shapes.Graph.Nodes[0].Block.Function()),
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

// finishSparseGangsByLane gives a loop a scalar copy, in which the last few lanes go on one after another.
func (it *item) finishSparseGangsByLane(r *region) error {
	loops := plan.SparseLoops(it.gangOf(r.shapes))
	for _, sparse := range loops[:min(len(loops), it.Model.MaxSparseLoops)] {
		loop := r.shapes.Graph.Node(sparse.Header).Loop
		back := loop.Latch().Block.Terminator()
		it.Before(loop.Header.Parent.Block.Terminator())
		iterations := it.VariableOf(it.Int32(0))
		helper := rewrite.OutlineRest(it.Builder, r.shapes.Graph, loop, func() llvm.Value {
			it.Locate(back)
			count := it.Get(iterations)
			it.Store(it.Add(count, it.Int32(1)), iterations)
			isDue := it.ICmp(llvm.EQ, it.And(count, it.Int32(int64(it.Model.SparseTestPeriod-1))), it.Int32(0))
			return rewrite.Likely(it.Builder, rewrite.If(it.Builder, rewrite.Unlikely(it.Builder, isDue), func() []llvm.Value {
				active := it.activeLanes(r.function.Module())
				return []llvm.Value{it.ICmp(llvm.UGT, active, it.Int32(int64(sparse.MaxLanes)))}
			}, func() []llvm.Value { return []llvm.Value{isDue.Type().AllOnes()} })[0])
		})
		it.unlockAtomicsIn(helper)
		if err := r.function.RunPasses("mem2reg,lower-expect", it.Machine); err != nil {
			return err
		}
		if err := it.analyse(r); err != nil {
			return err
		}
	}
	return nil
}

func (it *item) mergeAccesses(r *region) error {
	if needs, isChanged := it.gangOf(r.shapes).Merge(); isChanged {
		it.needs, r.shapes = it.needs|needs, it.gangShapes(r.shapes.Graph)
	}
	return nil
}

// widen replaces a region's function by that of a gang.
func (it *item) widen(r *region) error {
	gang := it.gangOf(r.shapes)
	if slices.Contains(it.regions.all, r) {
		it.Explainer.noteGang(gang)
	}
	widened, err := simd.Widen(simd.Options{Gang: *gang, Extent: it.extent, CanReadStart: it.canReadStart, IsWorthSkipping: func(nodes []*flow.Node) bool { return plan.IsWorthSkipping(it.Model, nodes) }})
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
		if err := function.RunPasses("simplifycfg,loop(indvars),loop-mssa(licm),loop-simplify", it.Machine); err != nil {
			return err
		}
		it.keepLeapingLoopsScalar(function)
		if err := function.RunPasses("loop-vectorize,slp-vectorizer", it.Machine); err != nil {
			return err
		}
	}
	return nil
}

// keepLeapingLoopsScalar marks the loops in which each access has a line of its own. LLVM would fill vectors from
// those one scalar at a time, which only adds work to the waiting.
func (it *item) keepLeapingLoopsScalar(function llvm.Value) {
	graph, err := flow.New(function)
	if err != nil {
		return // nor does LLVM vectorize a loop with two entries
	}
	for _, loop := range graph.Loops {
		if len(loop.Nodes) == 1 && access.Leaps(it.Model, it.layout, graph, loop) {
			loop.Latch().Block.Terminator().ForbidVectorizing()
		}
	}
}

// activeLanes counts the lanes that are on where it is called.
func (it *item) activeLanes(module llvm.Module) llvm.Value {
	return it.Call(module.Declare(shape.GangSize, llvm.FunctionType(it.Context.Int(32))))
}
