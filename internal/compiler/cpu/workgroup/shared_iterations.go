package workgroup

import (
	"cmp"
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// A loop such as `for (i = id; i < n; i += size)` diverges, but only in its last iteration. Until then a scalar
// test of the gang's first and last lane shows that all go on, so a full gang can run a copy of the loop with no masks or blends.

func (it *item) peelSharedIterations(r *region) error {
	var headers []llvm.Block
	for _, loop := range r.shapes.Graph.Loops {
		if countingOperand(r.shapes, loop) >= 0 && it.deservesTwoCopies(r) {
			headers = append(headers, loop.Header.Block)
		}
	}
	for _, header := range headers {
		it.peel(r.shapes, r.shapes.Graph.Node(header).Loop)
		if err := it.analyse(r); err != nil {
			return err
		}
	}
	return nil
}

// countingOperand finds the strided integer that a loop of one block holds against a uniform bound, or returns -1.
func countingOperand(shapes *shape.Analysis, loop *flow.Loop) int {
	test := loop.Header.Block.Terminator().Condition()
	if len(loop.Nodes) > 1 || test.IsNil() {
		return -1
	}
	if at := orderedOperand(shapes, test); at >= 0 && test.Block() == loop.Header.Block && shapes.Of(test.Operand(at)).IsStrided() {
		return at
	}
	return -1
}

// orderedOperand finds the integer with a stride, sure or speculated, that a test orders against a uniform bound, or returns -1.
func orderedOperand(shapes *shape.Analysis, test llvm.Value) int {
	if test.Opcode() != llvm.ICmp || test.Predicate() == llvm.EQ || test.Predicate() == llvm.NE || test.Operand(0).Type().Kind() != llvm.IntegerKind {
		return -1
	}
	for i, operand := range test.Operands() {
		if form := shapes.Of(operand); (form.Stride != 0 || form.Speculated) && shapes.Of(test.Operand(1-i)) == shape.Uniform {
			return i
		}
	}
	return -1
}

func (it *item) peel(shapes *shape.Analysis, loop *flow.Loop) {
	body, before, exit := loop.Header.Block, loop.Header.Parent.Block, loop.Exits[0].Block
	full, parting := body.Function().AddBlock("full"), body.Function().AddBlock("parting")
	before.Terminator().Erase()
	it.AtEnd(before)
	it.Branch(it.ICmp(llvm.EQ, it.activeLanes(body.Function().Module()), it.Int32(int64(it.Lanes))), full, body)
	it.AtEnd(full)
	copyOf := it.copyLoop(loop, full, parting)

	shared, branch, counting := copyOf(body.Value()).AsBlock(), body.Terminator(), countingOperand(shapes, loop)
	test, goesOnIfTrue := copyOf(branch.Condition()), body.Successors()[0] == body
	shared.Terminator().Erase()
	it.AtEnd(shared)
	it.Locate(branch)
	it.Branch(it.allLanesAgree(test, counting, shapes.Of(branch.Condition().Operand(counting)), goesOnIfTrue), shared, parting)
	it.AtEnd(parting)
	it.Branch(test, body.Successors()[0], body.Successors()[1])

	for _, phi := range slices.Concat(body.Phis(), exit.Phis()) {
		phi.AddIncoming(copyOf(phi.Incoming(body)), parting)
	}
}

// copyLoop ends the builder's block, entry, with a copy of a loop of one block. It returns what the copy has for each value.
func (it *item) copyLoop(loop *flow.Loop, entry, exit llvm.Block) func(llvm.Value) llvm.Value {
	copies := map[llvm.Value]llvm.Value{loop.Header.Parent.Block.Value(): entry.Value(), loop.Exits[0].Block.Value(): exit.Value()}
	rewrite.CloneFrom(it.Builder, loop.Header.Block, copies)
	return func(value llvm.Value) llvm.Value { return cmp.Or(copies[value], value) }
}

// allLanesAgree builds a uniform test that a comparison has an outcome in the first lane and the last, with no wrap between them.
func (it *item) allLanesAgree(test llvm.Value, counting int, form shape.Shape, outcome bool) llvm.Value {
	t := test.Operand(counting).Type()
	ask := func(prefix string, result llvm.Type) llvm.Value {
		return it.Call(it.Block().Function().Module().Declare(prefix+t.String(), llvm.FunctionType(result, t)), test.Operand(counting))
	}
	first := ask(shape.FirstLanePrefix, t)
	ends := []llvm.Value{first, it.Add(first, t.Const(form.Stride*int64(it.Lanes-1)))}
	if form.Stride < 0 {
		slices.Reverse(ends)
	}
	agree := it.endsAgree(test, counting, ends, form.Stride, outcome)
	if form.Speculated {
		return it.Select(ask(shape.KeepsStridePrefix, agree.Type()), agree, agree.Type().Zero())
	}
	return agree
}

// endsAgree takes the lowest and the highest lane. One comparison shows that both are below an unsigned bound.
func (it *item) endsAgree(test llvm.Value, counting int, ends []llvm.Value, stride int64, outcome bool) llvm.Value {
	if outcome && counting == 0 && test.Predicate() == llvm.ULT {
		span := ends[0].Type().Const(max(stride, -stride) * int64(it.Lanes-1))
		return it.ICmp(llvm.ULT, ends[0], it.IntrinsicOn("llvm.usub.sat", test.Operand(1), span))
	}
	ordered := llvm.ULE
	if test.Predicate().IsSigned() {
		ordered = llvm.SLE
	}
	agree := it.ICmp(ordered, ends[0], ends[1])
	for _, end := range ends {
		operands := test.Operands()
		operands[counting] = end
		holds := it.ICmp(test.Predicate(), operands[0], operands[1])
		if !outcome {
			holds = it.Not(holds)
		}
		agree = it.And(agree, holds)
	}
	return agree
}
