package rewrite

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
)

// Outline replaces a loop that has exits, in the form of flow.Normalize, by a call of a helper, which it
// returns. The helper gives the phis of all exits, and then the number of the exit that it took. The
// loop's blocks are left unreachable.
func Outline(b llvm.Builder, graph *flow.Graph, loop *flow.Loop) llvm.Value {
	preheader := loop.Header.Parent.Block
	var outputs []llvm.Value
	var rests []llvm.Block
	for _, exit := range loop.Exits {
		outputs = append(outputs, exit.Block.Phis()...)
		rests = append(rests, SplitBefore(b, exit.Block.FirstAfterPhis(), "after.loop"))
		b.Jump(rests[len(rests)-1])
	}
	inputs := inputsOf(graph, loop, outputs)
	result := b.Context.Struct(append(typesOf(outputs), b.Context.Int(32))...)
	helper := NewHelper(preheader.Function(), preheader.Function().Name()+".loop", llvm.FunctionType(result, typesOf(inputs)...))
	copies := map[llvm.Value]llvm.Value{preheader.Value(): helper.AddBlock("entry").Value()}
	for _, rest := range rests {
		copies[rest.Value()] = helper.AddBlock("end").Value()
	}
	for i, input := range inputs {
		copies[input] = helper.Parameter(i)
	}
	b.AtEnd(helper.Entry())
	CloneFrom(b, loop.Header.Block, copies)
	for number, rest := range rests {
		b.AtEnd(copies[rest.Value()].AsBlock())
		returned := b.With(result.Zero(), b.Int32(int64(number)), len(outputs))
		for _, phi := range loop.Exits[number].Block.Phis() {
			returned = b.With(returned, copies[phi], slices.Index(outputs, phi))
		}
		b.Return(returned)
	}

	preheader.Terminator().Erase()
	b.AtEnd(preheader)
	call := b.Call(helper, inputs...)
	for i, output := range outputs {
		output.Replace(b.Extract(call, i))
	}
	if len(rests) == 1 {
		b.Jump(rests[0])
	} else {
		choice := b.Switch(b.Extract(call, len(outputs)), rests[0])
		for number, rest := range rests[1:] {
			choice.AddCase(b.Int32(int64(number+1)), rest)
		}
	}
	for _, phi := range loop.Header.Block.Phis() {
		phi.Replace(phi.Type().Poison())
	}
	return helper
}

// inputsOf lists the values from outside that a loop and the phis of its exits use.
func inputsOf(graph *flow.Graph, loop *flow.Loop, outputs []llvm.Value) []llvm.Value {
	users := slices.Clone(outputs)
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
