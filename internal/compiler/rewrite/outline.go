package rewrite

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
)

// Outline replaces a loop that has one exit, in the form of flow.Normalize, by a call of a helper,
// which it returns. The loop's blocks are left unreachable.
func Outline(b llvm.Builder, graph *flow.Graph, loop *flow.Loop) llvm.Value {
	preheader, exit := loop.Header.Parent.Block, loop.Exits[0].Block
	rest := SplitBefore(b, exit.FirstAfterPhis(), "after.loop")
	b.Jump(rest)

	inputs, outputs := inputsOf(graph, loop), exit.Phis()
	result := b.Context.Struct(typesOf(outputs)...)
	helper := NewHelper(exit.Function(), exit.Function().Name()+".loop", llvm.FunctionType(result, typesOf(inputs)...))
	entry, end := helper.AddBlock("entry"), helper.AddBlock("end")
	copies := map[llvm.Value]llvm.Value{preheader.Value(): entry.Value(), rest.Value(): end.Value()}
	for i, input := range inputs {
		copies[input] = helper.Parameter(i)
	}
	b.AtEnd(entry)
	CloneFrom(b, loop.Header.Block, copies)
	b.AtEnd(end)
	returned := result.Poison()
	for i, output := range outputs {
		returned = b.With(returned, copies[output], i)
	}
	b.Return(returned)

	b.Before(preheader.Terminator())
	call := b.Call(helper, inputs...)
	for i, output := range outputs {
		output.Replace(b.Extract(call, i))
	}
	preheader.SetSuccessor(0, rest)
	for _, phi := range loop.Header.Block.Phis() {
		phi.Replace(phi.Type().Poison())
	}
	return helper
}

// inputsOf lists the values from outside that a loop and the phis of its exit use.
func inputsOf(graph *flow.Graph, loop *flow.Loop) []llvm.Value {
	users := loop.Exits[0].Block.Phis()
	for _, node := range loop.Nodes {
		users = slices.AppendSeq(users, node.Block.Instructions())
	}
	var inputs []llvm.Value
	for _, user := range users {
		for _, operand := range user.Operands() {
			outside := operand.IsParameter()
			if operand.IsInstruction() {
				home := graph.Node(operand.Block())
				outside = home == nil || !loop.Contains(home)
			}
			if outside && !slices.Contains(inputs, operand) {
				inputs = append(inputs, operand)
			}
		}
	}
	return inputs
}

func typesOf(values []llvm.Value) []llvm.Type {
	types := make([]llvm.Type, len(values))
	for i, value := range values {
		types[i] = value.Type()
	}
	return types
}
