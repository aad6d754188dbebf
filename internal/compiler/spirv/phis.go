package spirv

import (
	"slices"

	"brood/internal/compiler/llvm"
)

// A producer's optimiser computes one index on several paths, or puts a constant for it on a path that pins it down, and
// joins these with a phi. Where work-items take different paths, a phi has no stride, so that accesses become gathers.

const (
	maxExpressionDepth = 4
	maxPathLength      = 8
)

// replaceEqualPhis computes after the join each phi whose operands are all one expression.
func (r *reader) replaceEqualPhis() {
	for function := range r.module.Functions() {
		for block := range function.Blocks() {
			r.Before(block.FirstAfterPhis())
			for _, phi := range block.Phis() {
				if phi.Type() == r.Context.Int(1) || phi.Type().Kind() != llvm.IntegerKind && phi.Type().Kind() != llvm.PointerKind {
					continue
				}
				if same := r.commonExpression(phi, phi.Operands(), maxExpressionDepth); !same.IsNil() {
					phi.Replace(same)
				}
			}
		}
	}
}

// commonExpression takes a value for each edge of a phi, and returns null unless they are alike.
// What is there on every edge dominates the phi.
func (r *reader) commonExpression(phi llvm.Value, values []llvm.Value, depth int) llvm.Value {
	if !slices.ContainsFunc(values, func(v llvm.Value) bool { return v != values[0] }) {
		return values[0]
	}
	first := slices.IndexFunc(values, func(v llvm.Value) bool { return !v.IsConstant() })
	if first < 0 || depth == 0 {
		return llvm.Value{}
	}
	model := values[first]
	if slices.ContainsFunc(values, llvm.Value.IsConstant) {
		return r.pinnedExpression(phi, values, model)
	}
	opcode := model.Opcode()
	isArithmetic := slices.Contains([]llvm.Opcode{llvm.Add, llvm.Sub, llvm.Mul, llvm.Shl}, opcode)
	if !isArithmetic && !opcode.IsCast() && opcode != llvm.GetElementPtr || slices.ContainsFunc(values, func(v llvm.Value) bool {
		return !v.IsInstruction() || !model.IsSameOperation(v) || opcode == llvm.GetElementPtr && (v.SourceType() != model.SourceType() || v.OperandCount() != model.OperandCount())
	}) {
		return llvm.Value{}
	}
	operands := model.Operands()
	for i := range operands {
		column := make([]llvm.Value, len(values))
		for edge, v := range values {
			column[edge] = v.Operand(i)
		}
		if slices.ContainsFunc(column, func(v llvm.Value) bool { return v.Type() != column[0].Type() }) {
			return llvm.Value{}
		}
		if operands[i] = r.commonExpression(phi, column, depth-1); operands[i].IsNil() {
			return llvm.Value{}
		}
	}
	switch {
	case opcode.IsCast():
		return r.Cast(opcode, operands[0], model.Type())
	case !isArithmetic:
		return r.Index(model.SourceType(), operands[0], operands[1:]...)
	case slices.ContainsFunc(values, func(v llvm.Value) bool { return !v.HasNoSignedWrap() }):
		return r.Binary(opcode, operands[0], operands[1])
	default:
		return r.Binary(opcode, operands[0], operands[1]).SetNoSignedWrap()
	}
}

// pinnedExpression is for values that are a model, x or x plus a constant, or else the constant that it is on their edge.
func (r *reader) pinnedExpression(phi llvm.Value, values []llvm.Value, model llvm.Value) llvm.Value {
	if model.Type().Kind() != llvm.IntegerKind {
		return llvm.Value{}
	}
	x, addend := model, model.Type().Zero()
	if model.Opcode() == llvm.Add && model.Operand(1).IsConstant() {
		x, addend = model.Operand(0), model.Operand(1)
	}
	step, isNumber := addend.Int()
	isExact := x != model && model.HasNoSignedWrap()
	for edge, v := range values {
		if v == model {
			continue
		}
		sum, isConstant := v.Int()
		if !isNumber || !isConstant || !r.isPinned(x, r.Sub(v, addend), phi.IncomingBlock(edge), phi.Block()) {
			return llvm.Value{}
		}
		pinned, _ := r.Sub(v, addend).Int()
		isExact = isExact && (sum > pinned) == (step > 0)
	}
	if isExact {
		return r.Add(x, addend).SetNoSignedWrap()
	}
	return r.Add(x, addend)
}

// isPinned reports whether the comparisons with constants on the only path to an edge leave x one value.
func (r *reader) isPinned(x, only llvm.Value, from, to llvm.Block) bool {
	type fact struct {
		comparison llvm.Value
		holds      bool
	}
	var facts []fact
	t := x.Type()
	// The values that all facts allow are intervals, and each of those begins or ends beside one of these.
	bounds := []llvm.Value{only, t.Zero(), r.Binary(llvm.Shl, t.Const(1), t.Const(int64(t.Bits()-1)))}
	for range maxPathLength {
		if c := from.Terminator().Condition(); !c.IsNil() && c.Opcode() == llvm.ICmp && c.Operand(0) == x {
			successors := from.Successors()
			if _, isNumber := c.Operand(1).Int(); isNumber && successors[0] != successors[1] {
				facts, bounds = append(facts, fact{c, successors[0] == to}), append(bounds, c.Operand(1))
			}
		}
		branch := from.Value().OnlyUser()
		if branch.IsNil() || x.IsInstruction() && x.Block() == from { // before that, x is that of an earlier iteration
			break
		}
		from, to = branch.Block(), from
	}
	for _, bound := range bounds {
		for _, other := range []llvm.Value{r.Sub(bound, t.Const(1)), bound, r.Add(bound, t.Const(1))} {
			if other != only && !slices.ContainsFunc(facts, func(f fact) bool {
				return (r.ICmp(f.comparison.Predicate(), other, f.comparison.Operand(1)) == r.Context.Int(1).AllOnes()) != f.holds
			}) {
				return false
			}
		}
	}
	return true
}
