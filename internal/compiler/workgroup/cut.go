package workgroup

import (
	"fmt"
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// region is the code that an item runs from the kernel's start, a barrier or a yield point until it
// meets the next one or returns.
type region struct {
	// number is 0 for the start. As the place where an item goes on, 0 means that it has returned.
	number   int64
	function llvm.Value
	// next lists the regions that can follow.
	next []*region

	// call is the barrier or yield point, resume the code after it, and start the code that
	// restores the item's values and goes there.
	call          llvm.Value
	resume, start llvm.Block
}

// regions is an item function, cut up.
type regions struct {
	// all has the start, then the barriers, then the yield points from firstYield on.
	all        []*region
	firstYield int64
	// lockstep is set when all items of a group are sure to meet the same barriers.
	lockstep bool
	// resumeAt holds the number of the region in which an item goes on.
	resumeAt slot
	kept     arena
}

func (it *item) cut() (*regions, error) {
	r := &regions{all: []*region{{start: it.function.Entry()}}}
	it.splitAtCalls(r, barrierCall)
	r.firstYield = int64(len(r.all))
	it.splitAtCalls(r, yieldCall)

	graph, err := flow.Normalize(it.function)
	if err != nil {
		return nil, err
	}
	state := it.planState(graph, r)
	state.connect()
	for _, region := range r.all {
		region.function = rewrite.NewHelper(it.function, fmt.Sprintf("%s.region%d", it.function.Name(), region.number),
			it.function.ContentType())
		copies := map[llvm.Value]llvm.Value{}
		for i, parameter := range it.function.Parameters() {
			copies[parameter] = region.function.Parameter(i)
		}
		it.AtEnd(region.function.AddBlock("variables"))
		rewrite.CloneFrom(it.Builder, region.start, copies)
		state.dropUnchangedSaves(copies)
		for _, next := range r.all[1:] {
			if call := copies[next.call]; !call.IsNil() {
				region.next = append(region.next, next)
				call.Erase()
			}
		}
		if err := region.function.RunPasses("mem2reg,instsimplify,adce,simplifycfg", it.Machine); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// splitAtCalls makes each call of a name end its block, and adds a region for it.
func (it *item) splitAtCalls(r *regions, name string) {
	first := len(r.all)
	for instruction := range it.function.Instructions() {
		if instruction.CalleeName() == name {
			r.all = append(r.all, &region{number: int64(len(r.all)), call: instruction})
		}
	}
	for _, region := range slices.Backward(r.all[first:]) { // so that no instruction moves twice
		region.resume = rewrite.SplitBefore(it.Builder, region.call.Next(), "resume")
		it.Jump(region.resume)
	}
}
