package check

import (
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/contract/abi"
	"brood/internal/contract/checking"
)

// isPacketCall reports whether a built-in reads or writes a packet, whose address, size and alignment are its last arguments.
func isPacketCall(family string) bool {
	return strings.HasPrefix(family, "__read_pipe_") || strings.HasPrefix(family, "__write_pipe_")
}

// copyPacket passes a packet through a variable, so that the program's own memory is used by a plain copy.
func (c *checker) copyPacket(call llvm.Value) {
	family := familyOf(call)
	if !isPacketCall(family) {
		return
	}
	at := len(call.Arguments()) - 3
	packet := call.Operand(at)
	bytes, isKnown := call.Operand(at + 1).Int()
	if !isKnown {
		return
	}
	alignment, _ := call.Operand(at + 2).Int()
	c.Before(call)
	variable := c.Variable(c.Context.Int(8).Array(int(bytes)))
	variable.SetAlignment(max(alignment, 1))
	call.SetOperand(at, variable)
	if strings.HasPrefix(family, "__write") {
		c.Copy(variable, packet, bytes, 1)
		return
	}
	c.after(call)
	c.Locate(call)
	c.when(c.Not(c.isNonzero(call)), func() { c.Copy(packet, variable, bytes, 1) })
}

// notePipeCall follows reservations, and lets a packet order what comes before its write and after its read.
func (c *checker) notePipeCall(call llvm.Value, family string) {
	isWriting := strings.Contains(family, "write_pipe")
	newSite := func() llvm.Value {
		flags := int64(abi.SiteReads)
		if isWriting {
			flags = abi.SiteWrites
		}
		name := strings.TrimRight(strings.TrimPrefix(family, "__"), "_24")
		return c.siteWord(flags|c.site(call, checking.Site{Deed: checking.Calls, Function: name}), c.Int32(0))
	}
	c.Before(call)
	switch {
	case strings.Contains(family, "_reserve_"):
		c.after(call)
		c.Locate(call)
		c.when(c.ICmp(llvm.NE, c.asWord(call), c.word.AllOnes()), func() { // a loop that only retries must stay free of effects
			c.tell("reserved", newSite(), call.Operand(0), c.asWord(call))
		})
	case strings.Contains(family, "_commit_"), isPacketCall(family) && strings.HasSuffix(family, "4"):
		site := newSite()
		reservation := c.ask("reservation", c.word, site, c.item(), call.Operand(0), c.asWord(call.Operand(1)))
		if isPointer(call.Operand(1)) {
			call.SetOperand(1, c.Cast(llvm.IntToPtr, reservation, call.Operand(1).Type()))
		} else {
			call.SetOperand(1, reservation)
		}
		if !isPacketCall(family) {
			c.after(call)
			c.tell("committed", site, call.Operand(0), reservation)
		}
	}
	if !c.usesBothEnds() || !isPacketCall(family) && !strings.Contains(family, "_commit_write") {
		return
	}
	if c.Before(call); isWriting {
		c.tellForGang("hand_over", c.Int64(abi.SiteReleases), nil)
	} else {
		c.tellForGang("hand_over", c.Int64(abi.SiteAcquires), nil)
	}
}

func (c *checker) asWord(value llvm.Value) llvm.Value {
	if isPointer(value) {
		return c.bitsOf(value)
	}
	return value
}

// usesBothEnds reports whether a packet can pass within one launch by the host, where alone races are sought.
func (c *checker) usesBothEnds() bool {
	calls := func(verb string) bool {
		return !c.module.Function("__"+verb+"_pipe_2").IsNil() || !c.module.Function("__"+verb+"_pipe_4").IsNil()
	}
	return calls("read") && calls("write")
}
