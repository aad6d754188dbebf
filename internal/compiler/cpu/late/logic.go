package late

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

const (
	registerBits = 512
	// LLVM joins two operations by itself.
	minJoined = 3
)

// JoinLogic makes one instruction of AVX-512 of each bitwise function of three vectors, such as their majority.
func JoinLogic(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for block := range function.Blocks() {
			joinLogicIn(b, block)
		}
	}
}

func joinLogicIn(b llvm.Builder, block llvm.Block) {
	operations, cones := conesIn(block)
	// Backwards, so that no operation is replaced while a cone still needs it.
	for _, operation := range slices.Backward(operations) {
		if !operation.HasUsers() {
			operation.Erase()
		} else if best := cones[operation][0]; best.operations >= minJoined {
			b.Before(operation)
			b.Locate(operation)
			operation.Replace(lookUp(b, truthTable(operation, best.inputs), best.inputs))
		}
	}
}

// lookUp applies a truth table, register by register.
func lookUp(b llvm.Builder, table uint8, inputs []llvm.Value) llvm.Value {
	const wordsInRegister = registerBits / 32
	t := inputs[0].Type()
	words := t.Len() * t.Element().Bits() / 32
	var results []llvm.Value
	for first := 0; first < words; first += wordsInRegister {
		var arguments []llvm.Value
		for i := range 3 {
			whole := b.Cast(llvm.BitCast, inputs[min(i, len(inputs)-1)], b.Context.Int(32).Vector(words))
			arguments = append(arguments, rewrite.Part(b, whole, first, wordsInRegister))
		}
		results = append(results, b.Intrinsic("llvm.x86.avx512.pternlog.d.512", nil, append(arguments, b.Int32(int64(table)))...))
	}
	return b.Cast(llvm.BitCast, rewrite.Concatenate(b, results), t)
}

// maxSearch bounds the cones of an operation, and the operations in each.
const maxSearch = 8

// A cone is some bitwise operations that compute a value from up to three inputs.
type cone struct {
	inputs     []llvm.Value
	operations int
}

// conesIn lists a block's bitwise operations on whole registers of words, and their cones.
func conesIn(block llvm.Block) (operations []llvm.Value, cones map[llvm.Value][]cone) {
	cones = map[llvm.Value][]cone{}
	for instruction := range block.Instructions() {
		if t := instruction.Type(); isLogic(instruction) && slices.Contains([]int{registerBits, 2 * registerBits, 4 * registerBits}, t.Len()*t.Element().Bits()) {
			cones[instruction] = conesOf(instruction, cones)
			operations = append(operations, instruction)
		}
	}
	return operations, cones
}

func isLogic(instruction llvm.Value) bool {
	opcode := instruction.Opcode()
	return (opcode == llvm.And || opcode == llvm.Or || opcode == llvm.Xor) && hasWords(instruction.Type()) && !instruction.Operand(0).IsConstant()
}

// conesOf joins the cones of an operation's operands. The largest comes first.
func conesOf(operation llvm.Value, known map[llvm.Value][]cone) (cones []cone) {
	choices := func(operand llvm.Value) []cone {
		if operand == operand.Type().AllOnes() {
			return []cone{{}}
		}
		return append([]cone{{inputs: []llvm.Value{operand}}}, known[operand]...)
	}
	for _, left := range choices(operation.Operand(0)) {
		for _, right := range choices(operation.Operand(1)) {
			others := slices.DeleteFunc(slices.Clone(right.inputs), func(input llvm.Value) bool { return slices.Contains(left.inputs, input) })
			if joined := (cone{slices.Concat(left.inputs, others), left.operations + right.operations + 1}); len(joined.inputs) <= 3 && joined.operations <= maxSearch {
				cones = append(cones, joined)
			}
		}
	}
	slices.SortStableFunc(cones, func(x, y cone) int { return y.operations - x.operations })
	return cones[:min(len(cones), maxSearch)]
}

// truthTable has a bit for each combination of the inputs, of which the first is the most significant.
func truthTable(value llvm.Value, inputs []llvm.Value) uint8 {
	if index := slices.Index(inputs, value); index >= 0 {
		return [...]uint8{0xf0, 0xcc, 0xaa}[index]
	}
	if value.IsConstant() {
		return 0xff
	}
	x, y := truthTable(value.Operand(0), inputs), truthTable(value.Operand(1), inputs)
	switch value.Opcode() {
	case llvm.And:
		return x & y
	case llvm.Or:
		return x | y
	default:
		return x ^ y
	}
}
