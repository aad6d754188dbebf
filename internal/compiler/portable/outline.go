package portable

import (
	"math"
	"regexp"

	"brood/internal/compiler/llvm"
	"brood/internal/contract/program"
)

var groupWords = regexp.MustCompile("group|local_|barrier")

// outlines has each function's, with all that it calls.
type outlines map[llvm.Value]program.Outline

func (known outlines) of(function llvm.Value) program.Outline {
	outline, isKnown := known[function]
	if isKnown {
		return outline
	}
	if outline.MentionsGroups = function.IsDeclaration() && groupWords.MatchString(function.Name()); !function.IsDeclaration() {
		known[function] = program.Outline{HasLoops: true} // for a call of itself
	}
	isEarlier := map[llvm.Block]bool{}
	for block := range function.Blocks() {
		isEarlier[block] = true
		for _, successor := range block.Successors() {
			outline.HasLoops = outline.HasLoops || isEarlier[successor]
		}
		for instruction := range block.Instructions() {
			var callee program.Outline
			if instruction.Opcode() == llvm.Call && instruction.Callee().IsFunction() {
				callee = known.of(instruction.Callee())
			}
			outline.MentionsGroups, outline.HasLoops = outline.MentionsGroups || callee.MentionsGroups, outline.HasLoops || callee.HasLoops
			outline.Instructions = min(outline.Instructions+1+callee.Instructions, math.MaxInt32)
		}
	}
	known[function] = outline
	return outline
}
