package workgroup

import (
	"slices"
	"strings"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
)

// routineQuestion is the call by which each use of a pipe asks whether it is routine. The runtime may
// then reserve for groups that have yet to run. See builtin/library/vocabulary.h.
const routineQuestion = "__brood_is_routine"

const (
	endOperand = iota
	pipeOperand
	packetsOperand
)

// answerRoutineQuestions replaces each question with its answer.
func (it *item) answerRoutineQuestions(graph *flow.Graph) {
	var questions []llvm.Value
	possible := !it.plain
	for call := range it.function.Instructions() {
		name := call.CalleeName()
		if name == routineQuestion {
			questions = append(questions, call)
			possible = possible && it.isArgument(call.Operand(pipeOperand)) && call.Operand(endOperand).IsConstant()
		}
		possible = possible && !strings.HasPrefix(name, "brood_enqueue") // a child may run before its parent's next group
	}
	possible = possible && len(questions) > 0 && !mayWait(graph)
	for _, question := range questions {
		it.Before(question)
		answer := it.Context.Int(1).Zero()
		if node := graph.Node(question.Block()); possible && node.Loop == nil && graph.AlwaysFollows(node, graph.Nodes[0]) &&
			it.isFixedBySizes(question.Operand(packetsOperand), mostRecomputed) {
			answer = it.isOnlyUse(question, questions)
		}
		question.ReplaceUses(it.Cast(llvm.ZExt, answer, question.Type()))
	}
	for _, question := range questions {
		question.Erase()
	}
}

// isOnlyUse tests that the other questions are all about the other end of other pipes.
func (it *item) isOnlyUse(question llvm.Value, questions []llvm.Value) llvm.Value {
	isOnly := it.Context.Int(1).AllOnes()
	for _, other := range questions {
		if other == question {
			continue
		}
		if other.Operand(endOperand) == question.Operand(endOperand) {
			return isOnly.Type().Zero()
		}
		offset, _ := it.offsetOfLoad(other.Operand(pipeOperand), it.parameter(argumentsParameter))
		pipe := it.Load(it.pointerType(), it.Advance(it.parameter(argumentsParameter), it.Int64(offset)))
		isOnly = it.And(isOnly, it.ICmp(llvm.NE, pipe, question.Operand(pipeOperand)))
	}
	return isOnly
}

func (it *item) isArgument(value llvm.Value) bool {
	_, ok := it.offsetOfLoad(value, it.parameter(argumentsParameter))
	return ok
}

// isFixedBySizes reports whether a few instructions compute a value from arguments and sizes alone.
func (it *item) isFixedBySizes(value llvm.Value, instructions int) bool {
	if offset, ok := it.offsetOfLoad(value, it.parameter(groupParameter)); ok {
		return field(offset/8) >= localSizeField && field(offset/8) <= workDimField
	}
	if opcode := value.Opcode(); instructions > 0 && (opcode.IsCast() || opcode.IsBinary()) {
		return !slices.ContainsFunc(value.Operands(), func(operand llvm.Value) bool {
			return !it.isFixedBySizes(operand, (instructions-1)/value.OperandCount())
		})
	}
	return value.IsConstant() || it.isArgument(value)
}
