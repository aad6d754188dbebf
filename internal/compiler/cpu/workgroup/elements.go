package workgroup

import (
	"math/bits"
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/llvm"
)

// joinElementTests makes one comparison of v.s0 == x || v.s1 == x || ..., if that tests all of a long
// vector, and likewise with &&. LLVM's SLP vectorizer would too, but in quadratic time.
func (it *item) joinElementTests() {
	var roots []llvm.Value
	for instruction := range it.function.Instructions() {
		if join, _ := logicOf(instruction); join != 0 && !isPartOf(instruction, join) {
			roots = append(roots, instruction)
		}
	}
	for _, root := range roots {
		join, terms := logicOf(root)
		tests := map[elementTest]uint64{} // with a bit for each element
		for i := 0; i < len(terms); i++ {
			if _, more := logicOf(terms[i]); isPartOf(terms[i], join) {
				terms = append(terms, more...)
			} else if test, element, ok := elementTestOf(terms[i]); ok {
				tests[test] |= 1 << element
			}
		}
		for _, term := range terms {
			if test, _, ok := elementTestOf(term); ok && bits.OnesCount64(tests[test]) == test.vector.Type().Len() {
				it.Before(term)
				it.Locate(term)
				term.ReplaceUses(it.testAll(test, join)) // each term can stand for all
			}
		}
	}
}

// logicOf takes apart an And or an Or of two conditions, which may have the form of a select.
func logicOf(value llvm.Value) (join llvm.Opcode, terms []llvm.Value) {
	t := value.Type()
	switch opcode := value.Opcode(); {
	case t != t.Context().Int(1):
		return 0, nil
	case opcode == llvm.And, opcode == llvm.Or:
		return opcode, value.Operands()
	case opcode == llvm.Select && value.Operand(1) == t.AllOnes():
		return llvm.Or, slices.Delete(value.Operands(), 1, 2)
	case opcode == llvm.Select && value.Operand(2) == t.Zero():
		return llvm.And, value.Operands()[:2]
	default:
		return 0, nil
	}
}

// isPartOf reports whether a value is a join of some kind that only serves another of that kind.
func isPartOf(value llvm.Value, join llvm.Opcode) bool {
	if own, _ := logicOf(value); own != join || value.OnlyUser().IsNil() {
		return false
	}
	outer, _ := logicOf(value.OnlyUser())
	return outer == join
}

// elementTest compares elements of a vector with a scalar.
type elementTest struct {
	predicate      llvm.Predicate
	vector, scalar llvm.Value
}

func elementTestOf(term llvm.Value) (test elementTest, element int64, ok bool) {
	if term.Opcode() != llvm.ICmp || term.OnlyUser().IsNil() {
		return elementTest{}, 0, false
	}
	extract, scalar := term.Operand(0), term.Operand(1)
	if predicate := term.Predicate(); extract.Opcode() != llvm.ExtractElement && (predicate == llvm.EQ || predicate == llvm.NE) {
		extract, scalar = scalar, extract
	}
	if extract.Opcode() != llvm.ExtractElement || !access.IsLongVector(extract.Operand(0).Type()) {
		return elementTest{}, 0, false
	}
	element, ok = extract.Operand(1).Int()
	return elementTest{term.Predicate(), extract.Operand(0), scalar}, element, ok && element >= 0 && element < int64(extract.Operand(0).Type().Len())
}

func (it *item) testAll(test elementTest, join llvm.Opcode) llvm.Value {
	length := test.vector.Type().Len()
	each := it.ICmp(test.predicate, test.vector, it.Splat(test.scalar, length))
	// An element may be poison where || and && would not have come to it.
	word := it.Cast(llvm.BitCast, it.Freeze(each), it.Context.Int(length))
	if join == llvm.Or {
		return it.ICmp(llvm.NE, word, word.Type().Zero())
	}
	return it.ICmp(llvm.EQ, word, word.Type().AllOnes())
}
