package late

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// WidenLoopMasks computes the masks that go round a loop as 32 bits for each lane, if they are longer than
// a register of so many lanes. Without mask registers, LLVM would pack the result of each comparison
// into bytes, and unpack it for each blend.
func WidenLoopMasks(module llvm.Module, lanes int) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		seen := map[llvm.Value]bool{}
		for _, phi := range slices.Collect(function.Instructions()) {
			if seen[phi] || phi.Opcode() != llvm.Phi || !isMask(phi.Type()) || phi.Type().Len() <= lanes {
				continue
			}
			if web := webOf(phi, seen); comparesWords(web) {
				widenWeb(b, web, lanes)
			}
		}
	}
}

func isMask(t llvm.Type) bool {
	return t.Kind() == llvm.VectorKind && t.Element() == t.Context().Int(1)
}

// joinsMasks reports whether a value is a mask that is made of masks alone.
func joinsMasks(value llvm.Value) bool {
	switch value.Opcode() {
	case llvm.Phi, llvm.And, llvm.Or, llvm.Xor, llvm.Freeze:
		return isMask(value.Type())
	case llvm.Select:
		return isMask(value.Type()) && isMask(value.Operand(0).Type())
	default:
		return false
	}
}

// webOf returns the joins that are connected with one.
func webOf(join llvm.Value, seen map[llvm.Value]bool) []llvm.Value {
	web := []llvm.Value{join}
	seen[join] = true
	for i := 0; i < len(web); i++ {
		for _, other := range append(web[i].Operands(), web[i].Users()...) {
			if !seen[other] && joinsMasks(other) {
				seen[other], web = true, append(web, other)
			}
		}
	}
	return web
}

// comparesWords reports whether most comparisons that a web takes are of 32 bits or more.
func comparesWords(web []llvm.Value) bool {
	balance := 0
	for _, join := range web {
		for _, operand := range join.Operands() {
			if opcode := operand.Opcode(); opcode == llvm.FCmp || opcode == llvm.ICmp && hasWords(operand.Operand(0).Type()) {
				balance++
			} else if opcode == llvm.ICmp {
				balance--
			}
		}
	}
	return balance > 0
}

func widenWeb(b llvm.Builder, web []llvm.Value, lanes int) {
	words := b.Context.Int(32).Vector(web[0].Type().Len())
	wide, isInside := map[llvm.Value]llvm.Value{}, map[llvm.Value]bool{}
	for _, join := range web { // a phi stands in for each, as they may be met in any order
		b.Before(join)
		wide[join], isInside[join] = b.Phi(words), true
	}
	widen := func(mask llvm.Value) llvm.Value {
		if wide[mask].IsNil() {
			if mask.IsInstruction() {
				b.After(mask)
			} else {
				b.Before(web[0].Block().Function().Entry().First())
			}
			wide[mask] = inWords(b, mask, words)
		}
		return wide[mask]
	}
	for _, join := range web {
		operands, standIn := join.Operands(), wide[join]
		for i, operand := range operands {
			operands[i] = widen(operand)
		}
		if join.Opcode() == llvm.Phi {
			for i, operand := range operands {
				standIn.AddIncoming(operand, join.IncomingBlock(i))
			}
		} else {
			b.Before(join)
			wide[join] = joinWords(b, join.Opcode(), operands)
			standIn.Replace(wide[join])
		}
	}
	for _, join := range web {
		outside := slices.DeleteFunc(join.Users(), func(user llvm.Value) bool { return isInside[user] })
		outside = slices.DeleteFunc(outside, func(user llvm.Value) bool { return testInOneRegister(b, user, wide[join], lanes) })
		rewrite.ReplaceAtUses(b, join, outside, func() llvm.Value { return fromLanes(b, wide[join]) })
		join.Replace(join.Type().Poison())
	}
}

// testInOneRegister rewrites the user of a long mask if that only asks whether any lane is set, and reports whether it has.
func testInOneRegister(b llvm.Builder, bits, words llvm.Value, lanes int) bool {
	test := bits.OnlyUser()
	if bits.Opcode() != llvm.BitCast || test.IsNil() || test.Opcode() != llvm.ICmp || test.Operand(1) != bits.Type().Zero() ||
		test.Predicate() != llvm.EQ && test.Predicate() != llvm.NE || bits.Type().Kind() != llvm.IntegerKind {
		return false
	}
	b.Before(bits)
	for half := words.Type().Len() / 2; half >= lanes; half /= 2 {
		words = b.Or(rewrite.Part(b, words, 0, half), rewrite.Part(b, words, half, half))
	}
	short := b.Cast(llvm.BitCast, fromLanes(b, words), b.Context.Int(words.Type().Len()))
	test.Replace(b.ICmp(test.Predicate(), short, short.Type().Zero()))
	bits.Erase()
	return true
}

// inWords freezes the mask, as an and lets through the poison that a select of masks holds back.
func inWords(b llvm.Builder, mask llvm.Value, words llvm.Type) llvm.Value {
	if mask.Opcode() == llvm.ShuffleVector && slices.Max(mask.ShuffleMask()) == 0 && mask.Operand(0).Opcode() == llvm.InsertElement {
		if place, ok := mask.Operand(0).Operand(2).Int(); ok && place == 0 {
			return b.Splat(b.Freeze(b.Cast(llvm.SExt, mask.Operand(0).Operand(1), words.Element())), words.Len())
		}
	}
	extended := inLanes(b, mask)
	if extended == words.Zero() || extended == words.AllOnes() {
		return extended
	}
	return fence(b, b.Freeze(extended))
}

func joinWords(b llvm.Builder, opcode llvm.Opcode, operands []llvm.Value) llvm.Value {
	switch opcode {
	case llvm.Freeze:
		return b.Freeze(operands[0])
	case llvm.Select:
		return b.Or(b.And(operands[0], operands[1]), b.And(b.Not(operands[0]), operands[2]))
	default:
		return b.Binary(opcode, operands[0], operands[1])
	}
}

// KeepMasksInLanes passes masks of one register from block to block as 32 bits for each lane, the
// form in which a processor without mask registers makes and uses them. LLVM would pack and unpack
// them at every step.
func KeepMasksInLanes(module llvm.Module, lanes int) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		masks := slices.DeleteFunc(slices.Collect(function.Instructions()), func(instruction llvm.Value) bool {
			return !isMask(instruction.Type()) || instruction.Type().Len() != lanes
		})
		for i, mask := range masks {
			if mask.Opcode() == llvm.Phi {
				masks[i] = widenPhi(b, mask)
			}
		}
		for _, mask := range masks {
			elsewhere := slices.DeleteFunc(mask.Users(), func(user llvm.Value) bool { return user.Block() == mask.Block() })
			if len(elsewhere) > 0 {
				b.After(mask)
				kept := inLanes(b, mask)
				rewrite.ReplaceAtUses(b, mask, elsewhere, func() llvm.Value { return fromLanes(b, kept) })
			}
		}
	}
}

func inLanes(b llvm.Builder, mask llvm.Value) llvm.Value {
	return b.Cast(llvm.SExt, mask, b.Context.Int(32).Vector(mask.Type().Len()))
}

func fromLanes(b llvm.Builder, lanes llvm.Value) llvm.Value {
	return b.ICmp(llvm.SLT, lanes, lanes.Type().Zero())
}

// widenPhi returns the mask that replaces the phi.
func widenPhi(b llvm.Builder, phi llvm.Value) llvm.Value {
	b.Before(phi)
	widened := b.Phi(b.Context.Int(32).Vector(phi.Type().Len()))
	for i, operand := range phi.Operands() {
		from := phi.IncomingBlock(i)
		lanes := widened.Incoming(from)
		if lanes.IsNil() {
			b.Before(from.Terminator())
			lanes = inLanes(b, operand)
		}
		widened.AddIncoming(lanes, from)
	}
	b.After(widened)
	mask := fromLanes(b, widened)
	phi.Replace(mask)
	return mask
}
