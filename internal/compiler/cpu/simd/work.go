package simd

import (
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// work describes the vector code of a loop's iteration, or of a function.
type work struct {
	instructions, operations int
	// cycles is the longest chain. In a loop, only chains from one iteration to the next count.
	cycles int
	// live is the most registers in use at once.
	live int
	// A scattered access looks up if data decides its address. Otherwise each lane is likely to walk a row
	// of its own, and more rows at once are more than the caches can follow.
	looksUp, walksRows bool
	// scatters is set if either is, other than for the same element of each lane's private array.
	scatters bool
	// streams is set if the lanes access a buffer side by side.
	streams bool
	// callsOnce and updatesOnce are set if one call, or one locked operation, serves all lanes.
	callsOnce, updatesOnce bool
	// movesLongs is set if the lanes access scalars of 64 bits, which take two registers.
	movesLongs bool
	// widestAccess is the size of the largest value that the lanes load or store.
	widestAccess int64
	// copiedBytes is what each lane moves by memcpy.
	copiedBytes int64
}

func measure(shapes *shape.Analysis, nodes []*flow.Node, loop *flow.Loop, options Options) work {
	instructions := flow.InstructionsIn(nodes)
	code, lifetimes := work{instructions: len(instructions), cycles: longestChain(shapes, instructions, loop)}, lifetimes{}
	fromData := map[llvm.Value]bool{}
	for i, instruction := range instructions {
		code.callsOnce = code.callsOnce || shape.IsGangOnce(instruction) && !shape.IsGroupOnce(instruction)
		code.walksRows = code.walksRows || instruction.Opcode() == llvm.Call && instruction.IntrinsicName() == "" && loop != nil
		if instruction.IntrinsicName() == "llvm.memcpy" {
			bytes, _ := instruction.Operand(2).Int()
			code.copiedBytes += bytes
		}
		if parts, ok := rewrite.AccessOf(instruction); ok {
			code.noteAccess(shapes, instruction, fromData[parts.Address], options)
		}
		for _, operand := range instruction.Operands() {
			if shapes.Of(operand).Varying && !isCarried(loop, instruction) {
				lifetimes.use(operand, i+1)
				fromData[instruction] = fromData[instruction] || fromData[operand]
			}
		}
		if shapes.Of(instruction).Varying {
			lifetimes.define(instruction, i+1)
			if goesRound(loop, instruction) {
				lifetimes.use(instruction, len(instructions))
			}
			if instruction.Opcode() != llvm.Phi {
				code.operations += registersOf(instruction.Type())
			}
			fromData[instruction] = fromData[instruction] || bringsData(shapes.Graph, loop, instruction)
		}
	}
	code.live = lifetimes.most(code.instructions)
	return code
}

// bringsData reports whether an instruction reads memory, or carries more than a count round a loop.
func bringsData(graph *flow.Graph, loop *flow.Loop, instruction llvm.Value) bool {
	if instruction.Opcode() == llvm.Phi {
		return isCarried(loop, instruction) && !graph.IsCounter(loop, instruction)
	}
	return instruction.Opcode() == llvm.Load || rewrite.IsUpdate(instruction)
}

func (code *work) noteAccess(shapes *shape.Analysis, instruction llvm.Value, followsData bool, options Options) {
	parts, _ := rewrite.AccessOf(instruction)
	form, size := shapes.Of(parts.Address), instruction.Block().Function().Module().Layout().Size(parts.Value.Type())
	if form == shape.Uniform {
		code.updatesOnce = code.updatesOnce || instruction.Opcode() == llvm.AtomicRMW && instruction.Update() != llvm.UpdateXchg && options.ObjectOf(parts.Address) != access.Local
		return
	}
	code.widestAccess = max(code.widestAccess, size)
	code.movesLongs = code.movesLongs || size == 8 && parts.Value.Type().Kind() != llvm.VectorKind
	code.scatters = code.scatters || access.IsScattered(shapes, instruction) && !isSameElement(shapes, parts.Address)
	switch {
	case !access.IsScattered(shapes, instruction):
		code.streams = code.streams || form.Stride <= size && access.FollowsLanes(shapes, instruction, options.ObjectOf)
	case followsData && size >= 4 && size <= 8:
		code.looksUp = true
	default:
		code.walksRows = true
	}
}

// isSameElement reports whether the lanes point to the same place in their own private arrays.
func isSameElement(shapes *shape.Analysis, address llvm.Value) bool {
	for address.Opcode() == llvm.GetElementPtr && shapes.AllUniform(address.Operands()[1:]) {
		address = address.Operand(0)
	}
	return address.Opcode() == llvm.Alloca
}

func isCarried(loop *flow.Loop, value llvm.Value) bool {
	return loop != nil && value.Opcode() == llvm.Phi && value.Block() == loop.Header.Block
}

// goesRound reports whether the next iteration starts with a value.
func goesRound(loop *flow.Loop, value llvm.Value) bool {
	return slices.ContainsFunc(value.Users(), func(user llvm.Value) bool { return isCarried(loop, user) })
}

func longestChain(shapes *shape.Analysis, instructions []llvm.Value, loop *flow.Loop) int {
	longest, ready := 0, map[llvm.Value]int{}
	for _, instruction := range instructions {
		start, chained := 0, loop == nil || isCarried(loop, instruction)
		for _, operand := range instruction.Operands() {
			if at, ok := ready[operand]; ok {
				start, chained = max(start, at), true
			}
		}
		if !chained || !shapes.Of(instruction).Varying {
			continue
		}
		ready[instruction] = start + latency(instruction)
		if loop == nil || goesRound(loop, instruction) {
			longest = max(longest, ready[instruction])
		}
	}
	return longest
}

func latency(instruction llvm.Value) int {
	switch instruction.Opcode() {
	case llvm.Phi:
		return 0
	case llvm.FAdd, llvm.FSub, llvm.FMul, llvm.Mul, llvm.Call:
		return 4
	default:
		return 2
	}
}
