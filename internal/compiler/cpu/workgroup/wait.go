package workgroup

import (
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// observes reports whether an instruction's result can show what others have done meanwhile.
func observes(instruction llvm.Value) bool {
	switch instruction.Opcode() {
	case llvm.Load:
		return !rewrite.IsPlain(instruction)
	case llvm.AtomicRMW, llvm.AtomicCmpXchg:
		return instruction.HasUsers()
	case llvm.Fence: // OpenCL 1.x code polls with plain loads and mem_fence
		return true
	default:
		return shape.IsPipeCall(instruction) && instruction.HasUsers() || isVolatileCopy(instruction)
	}
}

func isVolatileCopy(call llvm.Value) bool {
	if name := call.IntrinsicName(); name != "llvm.memcpy" && name != "llvm.memmove" {
		return false
	}
	volatile, _ := call.Operand(3).Int()
	return volatile != 0
}

func (it *item) mayWait(graph *flow.Graph) bool {
	return slices.ContainsFunc(graph.Loops, func(loop *flow.Loop) bool { return it.canWait(graph, loop, it.hasSeparateBuffers()) })
}

// canWait reports whether what a loop observes can decide when it ends.
func (it *item) canWait(graph *flow.Graph, loop *flow.Loop, separateBuffers bool) bool {
	instructions := flow.InstructionsIn(loop.Nodes)
	if !slices.ContainsFunc(instructions, observes) || it.observesOnlyItsGroup(graph, loop, instructions) {
		return false
	}
	isOnlyRead := func(address llvm.Value) bool { return it.isOnlyRead(address, instructions, separateBuffers) }
	for _, node := range loop.Nodes {
		if !slices.ContainsFunc(node.Successors, func(next *flow.Node) bool { return !loop.Contains(next) }) {
			continue
		}
		if !node.Dominates(loop.Latch()) || followsObservation(graph, loop, instructions, node.Block.Terminator().Condition(), isOnlyRead) {
			return true
		}
	}
	return len(loop.Exits) == 0 // a server that never ends
}

// observesOnlyItsGroup reports whether a loop, such as one with a collective, can only wait for items that
// get their turn at its barrier anyway.
func (it *item) observesOnlyItsGroup(graph *flow.Graph, loop *flow.Loop, instructions []llvm.Value) bool {
	return slices.ContainsFunc(callsIn(loop.Nodes, barrierCall), func(barrier llvm.Value) bool { return graph.Node(barrier.Block()).Dominates(loop.Latch()) }) &&
		!slices.ContainsFunc(instructions, func(instruction llvm.Value) bool {
			access, isAccess := rewrite.AccessOf(instruction)
			return observes(instruction) && (!isAccess || !pointsInto(access.Address, it.parameter(frameParameter)))
		})
}

// followsObservation follows plain data flow back from the condition of an exit. It takes anything that
// passes through memory or a branch to depend on the whole loop, but for the limit of a count, as in
// k < starts[row + 1], which is loaded in each iteration only because another buffer might overlap it.
func followsObservation(graph *flow.Graph, loop *flow.Loop, instructions []llvm.Value, condition llvm.Value, isOnlyRead func(llvm.Value) bool) bool {
	fenced := slices.ContainsFunc(instructions, func(instruction llvm.Value) bool { return instruction.Opcode() == llvm.Fence })
	counts, seen := !fenced && endsCount(graph, loop, condition), map[llvm.Value]bool{}
	for pending := []llvm.Value{condition}; len(pending) > 0; pending = pending[1:] {
		value := pending[0]
		if seen[value] || !value.IsInstruction() || !loop.Contains(graph.Node(value.Block())) {
			continue
		}
		seen[value] = true
		opcode := value.Opcode()
		if observes(value) || mayLoadInCall(value) || opcode == llvm.Phi && value.Block() != loop.Header.Block ||
			opcode == llvm.Load && (!counts || !isOnlyRead(value.Operand(0))) {
			return true
		}
		pending = append(pending, value.Operands()...)
	}
	return false
}

// endsCount reports whether a condition tests that a counter has passed something.
func endsCount(graph *flow.Graph, loop *flow.Loop, condition llvm.Value) bool {
	if condition.Opcode() != llvm.ICmp || condition.Predicate() == llvm.EQ || condition.Predicate() == llvm.NE {
		return false
	}
	return slices.ContainsFunc(loop.Header.Block.Phis(), func(phi llvm.Value) bool {
		return graph.IsCounter(loop, phi) && slices.ContainsFunc(condition.Operands(), func(operand llvm.Value) bool {
			if opcode := operand.Opcode(); opcode == llvm.SExt || opcode == llvm.ZExt {
				operand = operand.Operand(0)
			}
			return operand == phi || operand == phi.Incoming(loop.Latch().Block)
		})
	})
}

// isOnlyRead reports whether an address is in a buffer that no instruction writes. Another argument's buffer
// may be the same one, unless the launch promises otherwise.
func (it *item) isOnlyRead(address llvm.Value, instructions []llvm.Value, separateBuffers bool) bool {
	for address.Opcode() == llvm.GetElementPtr {
		address = address.Operand(0)
	}
	limit, isBuffer := it.bufferOffset(address)
	isOther := func(root llvm.Value) bool {
		offset, ok := it.bufferOffset(root)
		return root.IsParameter() || root.Opcode() == llvm.Alloca || separateBuffers && (ok && offset != limit || root.IsConstant())
	}
	return isBuffer && !slices.ContainsFunc(instructions, func(instruction llvm.Value) bool {
		mayWrite := instruction.Opcode() == llvm.Store || instruction.Opcode() == llvm.Call || rewrite.IsUpdate(instruction)
		return mayWrite && slices.ContainsFunc(instruction.Operands(), func(operand llvm.Value) bool {
			return operand.Type().Kind() == llvm.PointerKind && !operand.IsFunction() && !derivesFrom(operand, isOther)
		})
	})
}

// bufferOffset returns the place among the arguments of a pointer parameter, which a pointer within a struct is not.
func (it *item) bufferOffset(value llvm.Value) (int64, bool) {
	offset, ok := it.offsetOfLoad(value, parameterBeside(value, argumentsParameter))
	for i := range it.kernel.function.Parameters() {
		if attributes := it.kernel.function.ParameterAttributes(i); ok && attribute.Read(attributes, attribute.Offset) == offset {
			return offset, attributes.Type("byval").IsNil()
		}
	}
	return 0, false
}
