package workgroup

import (
	"math"
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

func (s *surveyor) build(guards []llvm.Value) llvm.Value {
	function, word := s.region.function, s.Context.Int(64)
	results := s.Context.Struct(append([]llvm.Type{word, s.Context.Int(1)}, rewrite.TypesOf(guards)...)...)
	survey := rewrite.NewHelper(function, function.Name()+".survey", llvm.FunctionType(results, rewrite.TypesOf(function.Parameters())...))
	s.AtEnd(survey.AddBlock("entry"))
	returned, agreeing := results.Poison(), s.Int64(math.MaxInt32)
	for i, guard := range guards {
		s.values[guard] = s.ICmp(guard.Predicate(), s.narrow(guard.Operand(0)), s.narrow(guard.Operand(1)))
		returned, agreeing = s.With(returned, s.values[guard], firstOutcome+i), s.IntrinsicOn("llvm.umin", agreeing, s.agreeingAfter(guard))
	}
	s.Return(s.With(s.With(returned, agreeing, agreeingResult), s.Not(s.mayBeBusy(guards)), idleResult))
	return survey
}

// agreeingAfter counts the later items before the index passes the bound, or wraps round.
func (s *surveyor) agreeingAfter(guard llvm.Value) llvm.Value {
	moving := slices.IndexFunc(guard.Operands(), func(operand llvm.Value) bool { return s.region.shapes.Of(operand).Stride != 0 })
	index, bound := s.narrow(guard.Operand(moving)), s.narrow(guard.Operand(1-moving))
	t, predicate, stride := index.Type(), guard.Predicate(), s.region.shapes.Of(guard.Operand(moving)).Stride
	// The outcome may differ between each of these and the number below it.
	thresholds := []llvm.Value{bound, s.Add(bound, t.Const(1))}
	if predicate != llvm.EQ && predicate != llvm.NE {
		if slices.Contains([]llvm.Predicate{llvm.ULT, llvm.SLT, llvm.UGE, llvm.SGE}, predicate) != (moving == 0) {
			thresholds[0] = thresholds[1]
		}
		if thresholds[1] = t.Zero(); predicate.IsSigned() {
			thresholds[1] = t.Const(-1 << (t.Bits() - 1))
		}
	}
	for i, threshold := range thresholds {
		if thresholds[i] = s.Sub(index, threshold); stride > 0 {
			thresholds[i] = s.Not(thresholds[i])
		}
	}
	room := s.Resize(s.IntrinsicOn("llvm.umin", thresholds...), s.Context.Int(64), false)
	return s.Binary(llvm.UDiv, room, s.Int64(max(stride, -stride)))
}

// narrow computes a value in its own type.
func (s *surveyor) narrow(value llvm.Value) llvm.Value {
	if computed := s.compute(value); computed.Type() != value.Type() {
		return s.Cast(llvm.Trunc, computed, value.Type())
	}
	return s.compute(value)
}

// exact returns an integer in 64 bits. Only an index may lie outside its own type there.
func (s *surveyor) exact(value llvm.Value) llvm.Value {
	if s.region.shapes.Of(value) == shape.Uniform {
		return s.Cast(llvm.SExt, s.narrow(value), s.Context.Int(64))
	}
	return s.Cast(llvm.SExt, s.compute(value), s.Context.Int(64))
}

func (s *surveyor) compute(value llvm.Value) llvm.Value {
	computed, known := s.values[value]
	switch opcode := value.Opcode(); {
	case known:
	case value.IsParameter():
		computed = s.Block().Function().Parameter(slices.Index(s.region.function.Parameters(), value))
	case value.IsUndefined():
		computed = value.Type().Zero()
	case !value.IsInstruction():
		computed = value
	case s.region.shapes.AllUniform(value.Operands()):
		if computed = rewrite.CloneWith(s.Builder, value, s.narrow); value.Type().Kind() != llvm.PointerKind {
			computed = s.Freeze(computed)
		}
	case opcode == llvm.Select:
		computed = s.Select(s.narrow(value.Operand(0)), s.exact(value.Operand(1)), s.exact(value.Operand(2)))
	case opcode == llvm.Or:
		computed = s.Add(s.exact(value.Operand(0)), s.exact(value.Operand(1)))
	case opcode.IsBinary():
		computed = s.Binary(opcode, s.exact(value.Operand(0)), s.exact(value.Operand(1)))
	default:
		computed = s.exact(value.Operand(0))
	}
	s.values[value] = computed
	return computed
}

// mayBeBusy tests whether the outcomes can lead to anything but the saving of what the whole group shares.
func (s *surveyor) mayBeBusy(guards []llvm.Value) llvm.Value {
	truth, nodes := s.Context.Int(1), s.region.shapes.Graph.Nodes
	type question struct {
		condition llvm.Value
		outcome   bool
	}
	answers := map[question]llvm.Value{}
	var mayBe func(condition llvm.Value, outcome bool) llvm.Value
	mayBe = func(condition llvm.Value, outcome bool) llvm.Value {
		answer, known := answers[question{condition, outcome}]
		switch both, either := flow.TermsOf(condition, outcome), flow.TermsOf(condition, !outcome); {
		case known:
		case slices.Contains(guards, condition) || s.originOf(condition) != elsewhere:
			if answer = s.narrow(condition); !outcome {
				answer = s.Not(answer)
			}
		case both != nil:
			answer = s.And(mayBe(both[0], outcome), mayBe(both[1], outcome))
		case either != nil:
			answer = s.Or(mayBe(either[0], outcome), mayBe(either[1], outcome))
		default:
			answer = truth.AllOnes()
		}
		answers[question{condition, outcome}] = answer
		return answer
	}
	busy, reached := truth.Zero(), map[*flow.Node]llvm.Value{nodes[0]: truth.AllOnes()}
	for _, node := range nodes {
		here, isReached := reached[node]
		if !isReached {
			continue
		}
		if node.Loop != nil || slices.ContainsFunc(flow.InstructionsIn([]*flow.Node{node}), s.hasEffect) {
			busy = s.Or(busy, here)
			continue
		}
		for i, next := range node.Successors {
			taken := here
			if len(node.Successors) > 1 {
				taken = s.And(taken, mayBe(node.Block.Terminator().Condition(), i == 0))
			}
			if other, ok := reached[next]; ok {
				taken = s.Or(taken, other)
			}
			reached[next] = taken
		}
	}
	return busy
}

func (s *surveyor) hasEffect(instruction llvm.Value) bool {
	switch instruction.Opcode() {
	case llvm.Load:
		return !rewrite.IsPlain(instruction)
	case llvm.Store:
		return !pointsInto(instruction.Operand(1), s.region.function.Parameter(keepingParameter))
	default:
		return access.TouchesMemory(instruction)
	}
}
