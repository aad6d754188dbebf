package workgroup

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// A guard is a comparison, such as a test of bounds, of a bound with an index that moves by a fixed step along a row.
// It changes its outcome only at places that can be solved for, so between those the gangs need no mask for it.

// coherence is what a region has for the gangs whose lanes agree on all its guards.
type coherence struct {
	// copy takes the outcome of each guard as a further parameter.
	copy *region
	// survey takes the region's parameters for one item. It returns how many later items of the row agree with that one,
	// whether they all do nothing, and the outcomes.
	survey llvm.Value
}

// The results of a survey.
const (
	agreeingResult = iota
	idleResult
	firstOutcome
)

// solveGuards gives a region its coherent copy, if it has guards.
func (it *item) solveGuards(r *region) error {
	if !it.regions.lockstep || !it.deservesTwoCopies(r) || it.LocalSize[it.Along] > 0 && !it.Flat && it.LocalSize[it.Along] < int64(it.Lanes) {
		return nil
	}
	s := &surveyor{item: it, region: r, origins: map[llvm.Value]origin{}, values: map[llvm.Value]llvm.Value{}}
	guards := s.findGuards()
	if len(guards) == 0 {
		return nil
	}
	r.coherent = &coherence{copy: &region{number: r.number, function: it.withOutcomes(r.function, guards)}, survey: s.build(guards)}
	return it.analyse(r.coherent.copy)
}

func (it *item) withOutcomes(function llvm.Value, guards []llvm.Value) llvm.Value {
	types := slices.Concat(rewrite.TypesOf(function.Parameters()), rewrite.TypesOf(guards))
	copied := rewrite.NewHelper(function, function.Name()+".coherent", llvm.FunctionType(it.Context.Void(), types...))
	copies := map[llvm.Value]llvm.Value{}
	for i, parameter := range function.Parameters() {
		copies[parameter] = copied.Parameter(i)
	}
	it.AtEnd(copied.AddBlock("variables"))
	rewrite.CloneFrom(it.Builder, function.Entry(), copies)
	for i, guard := range guards {
		copies[guard].Replace(copied.Parameter(itemParameters + i))
	}
	return copied
}

// origin says what a value follows from.
type origin int

const (
	// elsewhere is anything that is not known when a row begins.
	elsewhere origin = iota
	// withinGroup is the same in each group, and byGroup is not.
	withinGroup
	byGroup
)

// surveyor builds a region's survey.
type surveyor struct {
	*item
	region  *region
	origins map[llvm.Value]origin
	// values has the survey's own. An index is kept in 64 bits, where it is exact even for a lane that never computes it.
	values map[llvm.Value]llvm.Value
}

func (s *surveyor) findGuards() (guards []llvm.Value) {
	shapes, seen := s.region.shapes, map[llvm.Value]bool{}
	// In so short a row, a guard that is the same in each group would part the lanes of most gangs.
	isShort := s.LocalSize[s.Along] > 0 && s.LocalSize[s.Along] <= 2*int64(s.Lanes) && !s.Flat
	var visit func(condition llvm.Value)
	visit = func(condition llvm.Value) {
		if seen[condition] || !shapes.Of(condition).Varying {
			return
		}
		seen[condition] = true
		if isLogic(condition) {
			for _, term := range condition.Operands() {
				visit(term)
			}
		} else if condition.Opcode() == llvm.ICmp && (shapes.Of(condition.Operand(0)).Stride == 0) != (shapes.Of(condition.Operand(1)).Stride == 0) {
			x, y := s.originOf(condition.Operand(0)), s.originOf(condition.Operand(1))
			if min(x, y) != elsewhere && (max(x, y) == byGroup || !isShort) && len(guards) < s.Model.MaxGuards {
				guards = append(guards, condition)
			}
		}
	}
	for _, node := range shapes.Graph.Nodes {
		if !s.IsChecked || !node.IsRare() { // else the gang has been tested as a whole
			visit(node.Block.Terminator().Condition())
		}
	}
	return guards
}

// isLogic reports whether a truth value is made of others.
func isLogic(condition llvm.Value) bool {
	return slices.Contains([]llvm.Opcode{llvm.And, llvm.Or, llvm.Xor, llvm.Select, llvm.Freeze}, condition.Opcode())
}

func (s *surveyor) originOf(value llvm.Value) origin {
	from, known := s.origins[value]
	if !known {
		from = s.trace(value)
		s.origins[value] = from
	}
	return from
}

func (s *surveyor) trace(value llvm.Value) origin {
	shapes, parameters := s.region.shapes, s.region.function.Parameters()
	form := shapes.Of(value)
	switch index := slices.Index(parameters, value); {
	case !form.IsStrided() || form != shape.Uniform && value.Type().Kind() != llvm.IntegerKind:
		return elsewhere
	case index >= globalIDParameter:
		return byGroup
	case index >= localIDParameter || value.IsConstant():
		return withinGroup
	case value.Opcode() == llvm.Load:
		offset, isField := s.offsetOfLoad(value, parameters[groupParameter])
		if isField && field(offset/8) >= groupIDField && field(offset/8) < groupIDField+3 {
			return byGroup
		}
		if address := value.Operand(0); readsDescriptor(value) && address.Opcode() == llvm.GetElementPtr {
			value = address.Operand(0) // an image's size is as fixed as the image
		}
		_, isArgument := s.offsetOfLoad(value, parameters[argumentsParameter])
		if _, isKept := s.offsetOfLoad(value, parameters[keptParameter]); isField || isArgument || isKept {
			return withinGroup
		}
		return elsewhere
	case value.Opcode() == llvm.PtrToInt: // a check's offset starts with its buffer's address
		return s.originOf(value.Operand(0))
	case !value.IsInstruction() || !canBeSpeculated(value):
		return elsewhere
	}
	from := withinGroup
	for _, operand := range inputsOf(value) {
		if s.originOf(operand) == elsewhere || value.Type().Kind() == llvm.PointerKind || operand.Type().Kind() == llvm.PointerKind {
			return elsewhere
		}
		from = max(from, s.originOf(operand))
	}
	return from
}

func canBeSpeculated(value llvm.Value) bool {
	if value.Opcode().IsIntegerDivision() {
		divisor, ok := value.Operand(1).Int()
		return ok && divisor > 0
	}
	return canBeRecomputed(value) || value.Opcode() == llvm.Freeze || slices.Contains([]string{"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"}, value.IntrinsicName())
}

func inputsOf(instruction llvm.Value) []llvm.Value {
	if instruction.Opcode() == llvm.Call {
		return instruction.Arguments()
	}
	return instruction.Operands()
}
