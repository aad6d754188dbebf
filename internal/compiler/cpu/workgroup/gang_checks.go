package workgroup

import (
	"cmp"
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// A check of bounds branches between an access and a report. Where the offset has a stride, a scalar test of the gang's
// first and last lane shows that all pass. The gang then runs a copy of the access whose mask owes nothing to the check.

func (it *item) checkWholeGangs(r *region) error {
	for _, node := range r.shapes.Graph.Nodes {
		passing, condition := passingSide(node), node.Block.Terminator().Condition()
		if passing < 0 || r.shapes.Of(condition) == shape.Uniform {
			continue
		}
		terms := allTermsOf(condition, passing == 0)
		if !slices.ContainsFunc(terms, func(term llvm.Value) bool {
			return r.shapes.Of(term) != shape.Uniform && orderedOperand(r.shapes, term) < 0
		}) {
			it.bypassCheck(r.shapes, node, passing, terms)
		}
	}
	return it.analyse(r)
}

// passingSide is -1 unless a node branches between a report and one other block, which then meet.
func passingSide(node *flow.Node) int {
	failing := slices.IndexFunc(node.Successors, func(next *flow.Node) bool {
		return slices.ContainsFunc(slices.Collect(next.Block.Instructions()), func(call llvm.Value) bool { return call.CalleeName() == attribute.ReportCall })
	})
	if len(node.Successors) != 2 || failing < 0 {
		return -1
	}
	passed, failed := node.Successors[1-failing], node.Successors[failing]
	if len(passed.Predecessors) > 1 || len(passed.Block.Phis()) > 0 || len(passed.Successors) != 1 || !slices.Equal(passed.Successors, failed.Successors) {
		return -1
	}
	return 1 - failing
}

// allTermsOf lists conditions that give another a result if they all have it.
func allTermsOf(condition llvm.Value, result bool) []llvm.Value {
	if terms := flow.TermsOf(condition, result); terms != nil {
		return append(allTermsOf(terms[0], result), allTermsOf(terms[1], result)...)
	}
	return []llvm.Value{condition}
}

func (it *item) bypassCheck(shapes *shape.Analysis, node *flow.Node, passing int, terms []llvm.Value) {
	branch, passed := node.Block.Terminator(), node.Successors[passing].Block
	byLane, bypass := rewrite.SplitBefore(it.Builder, branch, "check.lanes"), passed.Function().AddBlock("check.passed")
	it.Locate(branch)
	allPass := it.Context.Int(1).AllOnes()
	for _, term := range terms {
		if at := orderedOperand(shapes, term); at >= 0 {
			allPass = it.And(allPass, it.allLanesAgree(term, at, shapes.Of(term.Operand(at)), passing == 0))
		} else if passing == 0 {
			allPass = it.And(allPass, it.Freeze(term))
		} else {
			allPass = it.And(allPass, it.Not(it.Freeze(term)))
		}
	}
	sides := []llvm.Block{bypass, byLane}
	if passing == 1 {
		allPass, sides = it.Not(allPass), []llvm.Block{byLane, bypass}
	}
	it.Branch(it.Freeze(allPass), sides[0], sides[1])
	node.Block.Terminator().CopyWeights(branch)

	it.AtEnd(bypass)
	copies := map[llvm.Value]llvm.Value{}
	copyOf := func(value llvm.Value) llvm.Value { return cmp.Or(copies[value], value) }
	for instruction := range passed.Instructions() {
		it.Locate(instruction)
		copies[instruction] = rewrite.CloneWith(it.Builder, instruction, copyOf)
	}
	for _, phi := range passed.Successors()[0].Phis() {
		phi.AddIncoming(copyOf(phi.Incoming(passed)), bypass)
	}
}
