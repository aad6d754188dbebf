package check

import (
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/checking"
)

// checkUse reports a branch on what nothing has written, and its use in an image.
func (c *checker) checkUse(instruction llvm.Value) {
	switch opcode := instruction.Opcode(); {
	case opcode == llvm.Br && instruction.OperandCount() > 1, opcode == llvm.Switch:
		c.checkWritten(instruction.Operand(0), instruction, checking.Decides, llvm.Value{})
	case strings.HasPrefix(familyOf(instruction), "write_image"):
		c.checkWritten(instruction.Operand(1), instruction, checking.Indexes, llvm.Value{})
	}
}

// checkWritten checks a value just before an instruction. The proviso may be nil.
func (c *checker) checkWritten(value, before llvm.Value, deed checking.Deed, proviso llvm.Value) {
	if c.suspects[value] == nil {
		return
	}
	shadow := c.shadow(value)
	c.Before(before)
	isUnwritten := c.hasAny(shadow)
	if !proviso.IsNil() {
		isUnwritten = c.And(isUnwritten, proviso)
	}
	c.report(isUnwritten, c.blameSite(before, deed, c.suspects[value]))
}

func (c *checker) blameSite(at llvm.Value, deed checking.Deed, blamed []int) int64 {
	if len(blamed) > maxBlamed || slices.Contains(blamed, 0) {
		blamed = nil
	}
	return c.site(at, checking.Site{Deed: deed, Objects: blamed})
}

// followUnwritten gives what an access writes a shadow, or checks it if it goes to a buffer.
func (c *checker) followUnwritten(a *access) {
	for i := range a.parts {
		c.checkWritten(a.address(i), a.begin, checking.Indexes, llvm.Value{})
	}
	if a.parts[0].deed == checking.Reads {
		return
	}
	isWatched := c.originOf(a.address(0))[isWatchedField]
	hasShadow, place := c.shadowMemory(a.address(0), a.instruction)
	isBuffer := c.And(isWatched, c.Not(hasShadow))
	if len(a.parts) > 1 {
		c.followCopy(a, hasShadow, place, isBuffer)
		return
	}
	value := a.instruction.Operand(1)
	if operands, isAccess := rewrite.AccessOf(a.instruction); isAccess {
		value = operands.Value
	}
	if !isConstant(isBuffer, 0) {
		c.checkWritten(value, a.instruction, checking.Stores, isBuffer)
	}
	keepsOldBits := rewrite.IsUpdate(a.instruction) && (a.instruction.Opcode() != llvm.AtomicRMW || a.instruction.Update() != llvm.UpdateXchg)
	if isConstant(hasShadow, 0) || keepsOldBits {
		return
	}
	shadow := c.Context.Int(8).Zero()
	if !isAggregate(value.Type()) {
		shadow = c.shadow(value)
	}
	c.Before(a.instruction.Next())
	c.when(hasShadow, func() {
		if a.instruction.Opcode() == llvm.Call || isAggregate(value.Type()) {
			c.alignAs(a.instruction, fill(c.Builder, place, shadow, a.parts[0].bytes))
		} else {
			c.Store(shadow, place).SetAlignment(a.instruction.Alignment())
		}
	})
}

func (c *checker) alignAs(write, call llvm.Value) {
	if write.Opcode() == llvm.Call {
		call.ParameterAttributes(0).SetInt("align", max(write.ParameterAttributes(0).Int("align"), 1))
	}
}

// followCopy treats a memcpy or memmove. Of local memory only the first byte must have been written, since others may be padding.
func (c *checker) followCopy(a *access, targetHasShadow, target, isBuffer llvm.Value) {
	bytes := a.parts[0].bytes
	sourceHasShadow, source := c.shadowMemory(a.address(1), a.instruction)
	when := func(x, y llvm.Value, build func()) {
		if !isConstant(x, 0) && !isConstant(y, 0) {
			c.when(c.And(x, y), build)
		}
	}
	when(targetHasShadow, sourceHasShadow, func() {
		shadowCopy := c.Insert(a.instruction.Clone())
		shadowCopy.SetOperand(0, target)
		shadowCopy.SetOperand(1, source)
		shadowCopy.DropMetadata("tbaa")
		shadowCopy.DropMetadata("tbaa.struct")
	})
	when(targetHasShadow, c.Not(sourceHasShadow), func() { c.alignAs(a.instruction, fill(c.Builder, target, c.Context.Int(8).Zero(), bytes)) })
	when(isBuffer, sourceHasShadow, func() {
		checked := c.Resize(bytes, c.word, false)
		if !c.hasTwin(a.address(1)) {
			checked = c.IntrinsicOn("llvm.umin", checked, c.Int64(1))
		}
		isUnwritten := c.ask("has_bits", c.word, checked, source)
		c.report(c.isNonzero(isUnwritten), c.blameSite(a.instruction, checking.Stores, c.objectsAt(a.address(1))))
	})
}
