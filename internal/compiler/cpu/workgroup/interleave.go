package workgroup

import (
	"math"
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// A private array whose address stays in sight is interleaved: the same element of all lanes lies
// together, so that a uniform index is one vector access and not a gather.

func (it *item) interleaveArrays() error {
	variables := rewrite.VariablesOf(it.function)
	if slices.ContainsFunc(variables, func(variable llvm.Value) bool { _, ok := it.findUses(variable); return !ok }) {
		// The fields of a packed struct claim no alignment, but mostly have it.
		if err := it.function.RunPasses("infer-alignment", it.Machine); err != nil {
			return err
		}
	}
	for _, variable := range variables {
		it.expandCopies(variable)
	}
	for _, variable := range variables {
		it.interleave(variable)
	}
	return nil
}

// uses is everything that touches a variable.
type uses struct {
	accesses, copies []llvm.Value
	// granule is the size of the largest scalar that is accessed.
	granule int64
}

// findUses fails if the variable's address escapes, or an access could straddle two granules.
func (it *item) findUses(variable llvm.Value) (found uses, ok bool) {
	seen := map[llvm.Value]bool{}
	for pending := []llvm.Value{variable}; len(pending) > 0; pending = pending[1:] {
		for _, user := range pending[0].Users() {
			opcode := user.Opcode()
			if opcode == llvm.Store && user.Operand(0) == pending[0] {
				return uses{}, false
			}
			if seen[user] {
				continue
			}
			seen[user] = true
			switch {
			case opcode == llvm.ICmp:
			case (opcode == llvm.GetElementPtr || opcode == llvm.Phi || opcode == llvm.Select) && pointsInto(user, variable):
				pending = append(pending, user)
			case (opcode == llvm.Load || opcode == llvm.Store) && it.scalarBytes(user) > 0:
				found.accesses = append(found.accesses, user)
				found.granule = max(found.granule, it.scalarBytes(user))
			case isExpandable(user):
				found.copies = append(found.copies, user)
			default:
				return uses{}, false
			}
		}
	}
	return found, len(found.accesses) > 0 && it.variableBytes(variable) < math.MaxInt32/2/int64(it.Lanes)
}

// scalarBytes returns the size of the scalars of a plain, aligned access, or else 0.
func (it *item) scalarBytes(access llvm.Value) int64 {
	parts, _ := rewrite.AccessOf(access)
	t := parts.Value.Type()
	if t.Kind() == llvm.VectorKind {
		t = t.Element()
	}
	bytes := it.layout.Size(t)
	if t.Len() > 0 || int64(it.layout.Bits(t)) != 8*bytes || access.Alignment() < bytes || access.Ordering() != llvm.NotAtomic {
		return 0
	}
	return bytes
}

func isExpandable(call llvm.Value) bool {
	if name := call.IntrinsicName(); name != "llvm.memcpy" && name != "llvm.memset" {
		return false
	}
	length, _ := call.Operand(2).Int()
	return length > 0 && !isVolatileCopy(call)
}

// expandCopies turns the memcpy and memset calls on a variable that can be interleaved into loops.
func (it *item) expandCopies(variable llvm.Value) {
	found, ok := it.findUses(variable)
	if !ok {
		return
	}
	for _, call := range found.copies {
		length, _ := call.Operand(2).Int()
		isCopy := strings.HasSuffix(call.IntrinsicName(), "memcpy")
		unit := min(found.granule, length&-length, max(call.ParameterAttributes(0).Int("align"), 1))
		if isCopy {
			unit = min(unit, max(call.ParameterAttributes(1).Int("align"), 1))
		}
		t := it.Context.Int(int(8 * unit))
		rest := rewrite.SplitBefore(it.Builder, call, "copied")
		rewrite.For(it.Builder, it.Int64(length), unit, func(offset llvm.Value) {
			var value llvm.Value
			if isCopy {
				value = it.Load(t, it.Advance(call.Operand(1), offset))
			} else {
				value = it.Mul(it.Cast(llvm.ZExt, call.Operand(1), t), t.Const(0x0101010101010101>>(64-8*unit)))
			}
			it.Store(value, it.Advance(call.Operand(0), offset))
		})
		it.Jump(rest)
		call.Erase()
	}
}

// interleave moves a variable into the record, if it can be interleaved there.
func (it *item) interleave(variable llvm.Value) {
	found, ok := it.findUses(variable)
	if !ok || len(found.copies) > 0 {
		return
	}
	it.Before(variable)
	base := it.inRecord(it.reserveForLanes(roundUp(it.variableBytes(variable), found.granule), it.Model.LineBytes))
	variable.Replace(base)
	for _, access := range found.accesses {
		it.Before(access)
		it.accessInterleaved(access, base, found.granule)
	}
}

// offsetFrom works in 32 bits as far as it can, since the lanes' pointers would take twice the registers.
func (it *item) offsetFrom(base, address llvm.Value) llvm.Value {
	offset, i64 := it.Int32(0), it.Context.Int(64)
	for ; address != base && address.Opcode() == llvm.GetElementPtr && address.OperandCount() == 2; address = address.Operand(0) {
		offset = it.Add(offset, it.Mul(it.Resize(address.Operand(1), offset.Type(), true), it.Int32(it.layout.Size(address.SourceType()))))
	}
	if address == base {
		return offset
	}
	return it.Add(offset, it.Cast(llvm.Trunc, it.Sub(it.Cast(llvm.PtrToInt, address, i64), it.Cast(llvm.PtrToInt, base, i64)), offset.Type()))
}

func (it *item) accessInterleaved(access, base llvm.Value, granule int64) {
	parts, _ := rewrite.AccessOf(access)
	t := parts.Value.Type()
	bytes, i64 := it.scalarBytes(access), it.Context.Int(64)
	distance := it.offsetFrom(base, parts.Address)
	address := func(element int) llvm.Value {
		offset := it.Add(distance, it.Int32(int64(element)*bytes))
		spread := it.Mul(offset, it.Int32(int64(it.Lanes)))
		if bytes < granule {
			within := it.And(offset, it.Int32(granule-1))
			spread = it.Add(it.Mul(it.Sub(offset, within), it.Int32(int64(it.Lanes))), within)
		}
		ofLane := it.Mul(it.parameter(laneParameter), it.Int32(granule)).SetNoSignedWrap()
		return it.Advance(base, it.Cast(llvm.SExt, it.Add(spread, ofLane).SetNoSignedWrap(), i64))
	}
	switch {
	case t.Kind() != llvm.VectorKind:
		access.SetOperand(parts.AddressAt, address(0))
		access.SetAlignment(bytes)
	case access.Opcode() == llvm.Load:
		aggregate := t.Poison()
		for i := range t.Len() {
			aggregate = it.With(aggregate, it.Load(t.Element(), address(i)), i)
		}
		access.Replace(aggregate)
	default:
		for i := range t.Len() {
			it.Store(it.Extract(access.Operand(0), i), address(i))
		}
		access.Erase()
	}
}
