package access

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// maxIndexDepth bounds the search through the operands of an index.
const maxIndexDepth = 12

// lookUp returns the getelementptr that makes a varying address from a uniform base and one index, or null.
// The elements must have the size of the scalar that is accessed.
func (c classifier) lookUp() llvm.Value {
	if len(c.Scalars) > 1 || !c.Shape.Varying || c.Object == Unknown {
		return llvm.Value{}
	}
	for step := c.Address; step.Opcode() == llvm.GetElementPtr; step = step.Operand(0) {
		if step.OperandCount() == 2 && c.Shapes.Of(step.Operand(0)) == shape.Uniform && c.Layout.Size(step.SourceType()) == c.Size {
			return step
		}
		if !c.Shapes.AllUniform(step.Operands()[1:]) {
			break
		}
	}
	return llvm.Value{}
}

// guessPattern returns nil unless the lanes are likely to lie the same way in every gang, within two vectors.
func (c classifier) guessPattern() (places []int) {
	if step := c.lookUp(); step.IsNil() || step.Operand(1).Type().Bits() != 64 {
		return nil
	}
	offsets := c.guessLanes(c.Address, map[llvm.Value][]int64{}, maxIndexDepth)
	for _, offset := range offsets {
		if offset -= slices.Min(offsets); offset%c.Size != 0 || uint64(offset) >= uint64(2*int64(c.Lanes)*c.Size) {
			return nil
		}
		places = append(places, int(offset/c.Size))
	}
	return places
}

// mayFitWindow reports whether a gather is worth the test. The lanes of an index that is computed from
// the id, as in scaling an image or a butterfly, are often close together.
func (c classifier) mayFitWindow() bool {
	step := c.lookUp()
	if step.IsNil() || c.Model.PermuteIntrinsic == "" || c.Lanes != c.Model.Lanes || c.Size != 4 {
		return false
	}
	index := step.Operand(1)
	isSigned := index.Opcode() == llvm.SExt || index.Opcode() == llvm.ZExt && index.IsNonNegative()
	return isSigned && index.Operand(0).Type().Bits() <= 32 && c.staysClose(c.Address, map[llvm.Value]bool{}, maxIndexDepth)
}

// staysClose guesses that a value is not spread out by data, or by the length of a row.
func (g *Gang) staysClose(value llvm.Value, seen map[llvm.Value]bool, depth int) bool {
	if form := g.Shapes.Of(value); !form.Varying || seen[value] {
		return max(form.Stride, -form.Stride) <= 8
	}
	seen[value] = true
	opcode := value.Opcode()
	return depth > 0 && opcode != llvm.Load && opcode != llvm.Mul && opcode != llvm.AtomicRMW &&
		!slices.ContainsFunc(value.Operands(), func(operand llvm.Value) bool { return !g.staysClose(operand, seen, depth-1) })
}

// guessLanes computes a value for a gang in which all that is not known is zero. It returns nil for other
// operations than those of an index.
func (g *Gang) guessLanes(value llvm.Value, known map[llvm.Value][]int64, depth int) (lanes []int64) {
	if lanes, seen := known[value]; seen || depth == 0 {
		return lanes
	}
	defer func() { known[value] = lanes }()
	if form := g.Shapes.Of(value); !form.Varying {
		first, _ := value.Int()
		for lane := range int64(g.Lanes) {
			lanes = append(lanes, first+lane*form.Stride)
		}
		return lanes
	}
	switch value.Opcode() {
	case llvm.SExt, llvm.ZExt, llvm.Trunc, llvm.Freeze:
		return g.guessLanes(value.Operand(0), known, depth-1)
	default:
	}
	operation := g.indexOperation(value)
	if operation == nil {
		return nil
	}
	x, y := g.guessLanes(value.Operand(0), known, depth-1), g.guessLanes(value.Operand(1), known, depth-1)
	for lane := range min(len(x), len(y)) {
		lanes = append(lanes, operation(x[lane], y[lane]))
	}
	return lanes
}

// indexOperation returns nil where an operand that is not known would change the pattern.
func (g *Gang) indexOperation(value llvm.Value) func(x, y int64) int64 {
	switch opcode := value.Opcode(); {
	case opcode == llvm.GetElementPtr && value.OperandCount() == 2:
		return func(x, y int64) int64 { return x + y*g.Layout.Size(value.SourceType()) }
	case opcode == llvm.Add, opcode == llvm.Or && value.IsDisjoint():
		return func(x, y int64) int64 { return x + y }
	case opcode == llvm.Sub:
		return func(x, y int64) int64 { return x - y }
	case opcode.IsBinary():
		if constant, ok := value.Operand(1).Int(); ok && (constant > 0 || opcode == llvm.And) {
			return withConstant[opcode]
		}
	}
	return nil
}

var withConstant = map[llvm.Opcode]func(x, y int64) int64{
	llvm.Mul:  func(x, y int64) int64 { return x * y },
	llvm.SDiv: func(x, y int64) int64 { return x / y },
	llvm.UDiv: func(x, y int64) int64 { return x / y },
	llvm.SRem: func(x, y int64) int64 { return x % y },
	llvm.URem: func(x, y int64) int64 { return x % y },
	llvm.Shl:  func(x, y int64) int64 { return x << y },
	llvm.LShr: func(x, y int64) int64 { return x >> y },
	llvm.AShr: func(x, y int64) int64 { return x >> y },
	llvm.And:  func(x, y int64) int64 { return x & y },
	llvm.Or:   func(x, y int64) int64 { return x | y },
	llvm.Xor:  func(x, y int64) int64 { return x ^ y },
}
