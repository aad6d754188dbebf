package workgroup

import (
	"fmt"
	"maps"
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/program"
)

// separateLocals tells LLVM that local variables and local arguments do not overlap, which it cannot see
// once they all lie in the frame.
func (it *item) separateLocals() {
	it.separate("locals", it.objectsOfAccesses(func(root llvm.Value) (string, bool) {
		if root.IsGlobal() {
			return root.Name(), root.Section() == attribute.LocalSection
		}
		if root.Opcode() != llvm.GetElementPtr || root.Operand(0) != it.parameter(frameParameter) {
			return "", false
		}
		offset, ok := it.offsetOfLoad(root.Operand(1), it.parameter(argumentsParameter))
		return fmt.Sprint(offset), ok
	}))
}

// separateBuffers does the same for buffers, so that a loop can keep in registers what it reads and sums up. The launch
// must then be checked, which is worth it only if a loop writes one buffer and uses another.
func (it *item) separateBuffers() error {
	objects := it.objectsOfAccesses(it.bufferName)
	graph, err := flow.Normalize(it.function)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(graph.Loops, func(loop *flow.Loop) bool {
		used, writes := map[string]bool{}, false
		for _, instruction := range flow.InstructionsIn(loop.Nodes) {
			if object, ok := objects[instruction]; ok {
				used[object], writes = true, writes || instruction.Opcode() != llvm.Load
			}
		}
		return writes && len(used) > 1
	}) {
		it.needs |= program.SeparateBuffers
		it.separate("buffers", objects)
	}
	return nil
}

// objectsOfAccesses names the object of each plain load and store that has the same one on every path.
func (it *item) objectsOfAccesses(nameOf func(root llvm.Value) (string, bool)) map[llvm.Value]string {
	objects := map[llvm.Value]string{}
	for instruction := range it.function.Instructions() {
		if reached, ok := rewrite.AccessOf(instruction); ok && rewrite.IsPlain(instruction) {
			if object := objectOfAddress(reached.Address, nameOf); object != "" {
				objects[instruction] = object
			}
		}
	}
	return objects
}

// objectOfAddress is empty unless an address has the same object on every path.
func objectOfAddress(address llvm.Value, nameOf func(root llvm.Value) (string, bool)) (object string) {
	if !derivesFrom(address, func(root llvm.Value) bool {
		for root.IsConstantExpression() && root.ConstantOpcode() == llvm.GetElementPtr {
			root = root.Operand(0)
		}
		name, isObject := nameOf(root)
		if isObject && object == "" {
			object = name
		}
		return isObject && name == object
	}) {
		return ""
	}
	return object
}

func (it *item) bufferName(root llvm.Value) (string, bool) {
	offset, ok := it.bufferOffset(root)
	return fmt.Sprint(offset), ok
}

// separate gives a scope to each object that is written. Those that are only read need not be told apart.
func (it *item) separate(domain string, objects map[llvm.Value]string) {
	written := map[string]bool{}
	for instruction, object := range objects {
		if instruction.Opcode() != llvm.Load {
			written[object] = true
		}
	}
	names := slices.Sorted(maps.Keys(written))
	type scopes struct{ own, others llvm.Value }
	lists := map[string]scopes{}
	for instruction, object := range objects {
		list, found := lists[object]
		if !found {
			others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == object })
			list = scopes{it.Context.AliasScopes(domain, object), it.Context.AliasScopes(domain, others...)}
			lists[object] = list
		}
		instruction.SetMetadata("noalias", list.others)
		if written[object] {
			instruction.SetMetadata("alias.scope", list.own)
		}
	}
}
