package x86

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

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
