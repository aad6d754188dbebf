package workgroup

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// state carries values from one region to the next. The cheapest way that applies is taken:
// compute the value again, keep it once for the group, once for the gang, or for each item.
type state struct {
	*item
	regions *regions
	// group and gang are nil where work-items cannot share what they save.
	group, gang *shape.Analysis

	live  map[llvm.Block][]llvm.Value
	slots map[llvm.Value]slot
	// recipes holds the operands of each value that is computed again.
	recipes map[llvm.Value][]llvm.Value
	costs   map[llvm.Value]int
	// variables stand for the carried values within a region.
	variables map[llvm.Value]llvm.Value
	// saves has the stores that come before each cut.
	saves map[*region][]saving
}

type saving struct{ store, value llvm.Value }

func (it *item) planState(graph *flow.Graph, r *regions) *state {
	s := &state{
		item: it, regions: r,
		slots: map[llvm.Value]slot{}, recipes: map[llvm.Value][]llvm.Value{}, costs: map[llvm.Value]int{},
		variables: map[llvm.Value]llvm.Value{}, saves: map[*region][]saving{},
	}
	cuts := r.all[1:]
	if r.lockstep = len(cuts) == 0; !r.lockstep && !it.plain && !it.waits {
		group := it.pathShapes(graph)
		r.lockstep = !slices.ContainsFunc(cuts, func(cut *region) bool { return group.IsPartial(graph.Node(cut.resume)) })
		if r.lockstep {
			// An item may keep what it read before it wrote there, so loaded values are not shared.
			s.group = it.groupShapes(graph, readsLaunch)
		}
		if it.Lanes > 1 && r.firstSubGroupBarrier == r.firstYield { // else a gang's lanes may stop at different cuts
			s.gang = it.gangShapes(graph)
		}
	}
	if r.lockstep || it.alone {
		r.resumeAt = s.newGroupSlot(it.Context.Int(32))
	} else {
		r.resumeAt = s.newItemSlot(it.Context.Int(32))
	}
	if r.goesByGang = it.suitsGangByGang(r); r.goesByGang {
		r.hasStopped = s.newGroupSlot(it.Context.Int(32))
	}
	if len(cuts) == 0 {
		return s
	}

	var resumes []llvm.Block
	for _, cut := range cuts {
		resumes = append(resumes, cut.resume)
	}
	s.live = graph.LiveInto(resumes)
	for _, resume := range resumes {
		s.live[resume] = s.withIngredients(s.live[resume])
	}
	return s
}

// groupShapes analyses the item function for the work-items of a group.
func (it *item) groupShapes(graph *flow.Graph, isStable func(load llvm.Value) bool) *shape.Analysis {
	parameters := it.function.Parameters()
	return shape.OfGroup(graph, append(parameters[laneParameter:], parameters[recordParameter]), isStable)
}

// pathShapes says which barriers all items meet. Those that a plain load from one address sends
// different ways have a race.
func (it *item) pathShapes(graph *flow.Graph) *shape.Analysis {
	return it.groupShapes(graph, func(load llvm.Value) bool { return !observes(load) })
}

// withIngredients plans how each value is carried, and lists it after all that it is computed from.
func (s *state) withIngredients(values []llvm.Value) []llvm.Value {
	var list []llvm.Value
	listed := map[llvm.Value]bool{}
	var add func(llvm.Value)
	add = func(value llvm.Value) {
		if listed[value] || !value.IsInstruction() {
			return
		}
		listed[value] = true
		if s.isWorthRecomputing(value) {
			s.recipes[value] = value.Operands()
			for _, operand := range s.recipes[value] {
				add(operand)
			}
		} else if _, planned := s.slots[value]; !planned {
			s.slots[value] = s.newSlot(value)
		}
		list = append(list, value)
	}
	for _, value := range values {
		add(value)
	}
	return list
}

func (s *state) isWorthRecomputing(value llvm.Value) bool {
	if s.plain || !canBeRecomputed(value) {
		return false
	}
	// An address or index that was saved for each item would come back without its stride.
	return s.cost(value) <= s.Model.MaxRecomputed || s.gang != nil && s.gang.Of(value).Speculated
}

// canBeRecomputed allows for the limit in a check of bounds, whose outcome would else be saved for each item.
func canBeRecomputed(value llvm.Value) bool {
	return isRepeatable(value) || value.IntrinsicName() == "llvm.usub.sat"
}

// cost counts the instructions that compute a value from parameters, as far as the limit.
func (s *state) cost(value llvm.Value) int {
	cost, known := s.costs[value]
	if known || !value.IsInstruction() {
		return cost
	}
	if cost = s.Model.MaxRecomputed + 1; canBeRecomputed(value) {
		sum := 1
		for _, operand := range value.Operands() {
			sum += s.cost(operand)
		}
		cost = min(cost, sum)
	}
	s.costs[value] = cost
	return cost
}

// connect ends the item function at each cut, after saving what lives on, and adds the block that
// restores it.
func (s *state) connect() {
	cuts := s.regions.all[1:]
	for _, cut := range cuts {
		for _, value := range s.live[cut.resume] {
			if s.variables[value].IsNil() {
				s.variables[value] = rewrite.Demote(s.Builder, value)
			}
		}
	}
	for _, cut := range cuts {
		block := cut.call.Block()
		block.Terminator().Erase()
		s.AtEnd(block)
		for _, value := range s.live[cut.resume] {
			if slot, saved := s.slots[value]; saved {
				s.saves[cut] = append(s.saves[cut], saving{s.save(slot, s.Get(s.variables[value])), value})
			}
		}
		s.save(s.regions.resumeAt, s.Int32(cut.number))
		if s.regions.goesByGang {
			s.save(s.regions.hasStopped, s.Int32(1))
		}
		s.ReturnVoid()

		cut.start = s.AddBlock("restore")
		s.AtEnd(cut.start)
		for _, value := range s.live[cut.resume] {
			s.Store(s.recover(value), s.variables[value])
		}
		s.Jump(cut.resume)
	}
}

func (s *state) recover(value llvm.Value) llvm.Value {
	if slot, saved := s.slots[value]; saved {
		return s.restore(slot)
	}
	clone := value.Clone()
	for i, operand := range s.recipes[value] {
		if operand.IsInstruction() {
			clone.SetOperand(i, s.Get(s.variables[operand]))
		}
	}
	return s.Insert(clone)
}

// dropUnchangedSaves removes from a region the saves of values that it only hands on.
func (s *state) dropUnchangedSaves(next *region, copies map[llvm.Value]llvm.Value) {
	for _, save := range s.saves[next] {
		if copies[save.value].IsNil() {
			copies[save.store].Erase()
		}
	}
}
