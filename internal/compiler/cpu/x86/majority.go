package x86

import (
	"cmp"
	"slices"

	"brood/internal/compiler/llvm"
)

const majorityTable = 0xe8

// ShareMajorities writes the bitwise majority of three vectors as y ^ ((x ^ y) & (y ^ z)) where another
// majority has two of the same, as the rounds of many hash functions do. The two then share an operation.
func ShareMajorities(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for block := range function.Blocks() {
			shareMajoritiesIn(b, block)
		}
	}
}

type majority struct {
	result llvm.Value
	inputs []llvm.Value
}

// around returns the pairs of one input with each other one.
func (m majority) around(pivot int) [2][2]llvm.Value {
	return [2][2]llvm.Value{{m.inputs[pivot], m.inputs[(pivot+1)%3]}, {m.inputs[pivot], m.inputs[(pivot+2)%3]}}
}

func shareMajoritiesIn(b llvm.Builder, block llvm.Block) {
	operations, cones := conesIn(block, func(int) bool { return true })
	majorities, uses := majoritiesOf(operations, cones)
	differences := map[[2]llvm.Value]llvm.Value{}
	replaced := map[llvm.Value]llvm.Value{}
	current := func(input llvm.Value) llvm.Value { return cmp.Or(replaced[input], input) }
	difference := func(pair [2]llvm.Value) llvm.Value {
		if differences[pair].IsNil() {
			differences[pair] = b.Binary(llvm.Xor, current(pair[0]), current(pair[1]))
			differences[[2]llvm.Value{pair[1], pair[0]}] = differences[pair]
		}
		return differences[pair]
	}
	for _, m := range majorities {
		sharing := func(pivot int) int { return uses[m.around(pivot)[0]] + uses[m.around(pivot)[1]] - 2 }
		if pivot := slices.MaxFunc([]int{0, 1, 2}, func(x, y int) int { return sharing(x) - sharing(y) }); sharing(pivot) > 0 {
			b.Before(m.result)
			b.Locate(m.result)
			pairs := m.around(pivot)
			replaced[m.result] = b.Binary(llvm.Xor, current(m.inputs[pivot]), b.And(difference(pairs[0]), difference(pairs[1])))
			m.result.ReplaceUses(replaced[m.result])
		}
	}
	for _, operation := range slices.Backward(operations) {
		if !operation.HasUsers() {
			operation.Erase()
		}
	}
}

// majoritiesOf also counts the majorities that have each pair of inputs.
func majoritiesOf(operations []llvm.Value, cones map[llvm.Value][]cone) (majorities []majority, uses map[[2]llvm.Value]int) {
	uses = map[[2]llvm.Value]int{}
	for _, operation := range operations {
		index := slices.IndexFunc(cones[operation], func(c cone) bool { return len(c.inputs) == 3 && truthTable(operation, c.inputs) == majorityTable })
		if index < 0 {
			continue
		}
		m := majority{operation, cones[operation][index].inputs}
		majorities = append(majorities, m)
		for pivot := range m.inputs {
			for _, pair := range m.around(pivot) {
				uses[pair]++
			}
		}
	}
	return majorities, uses
}
