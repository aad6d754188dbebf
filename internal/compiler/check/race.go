package check

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/abi"
	"brood/internal/contract/checking"
)

// watch tells the runtime of an access to memory that other work-items may use, just before it is made.
func (c *checker) watch(a *access) {
	for i, p := range slices.Backward(a.parts) {
		address := a.address(i)
		o := c.originOf(address)
		isAtomic := a.instruction.Opcode() != llvm.Call && a.instruction.IsAtomic()
		if isConstant(o[isWatchedField], 0) || p.cannotRace && !isAtomic {
			continue
		}
		c.Before(a.instruction)
		object := []llvm.Value{c.Int64(0), c.Int64(0)} // which the runtime then finds for a report
		if roots := c.rootsOf(address); len(roots) == 1 && !isLookedUp(roots[0]) {
			root := c.originOf(roots[0])
			c.Before(a.instruction)
			object = []llvm.Value{c.Sub(c.bitsOf(roots[0]), root[offsetField]), root[bytesField]}
		}
		if isAtomic { // it may order accesses to other memory
			c.tellForGang("atomic", c.siteWord(p.site|atomicFlags(a.instruction), p.bytes), object, address)
			continue
		}
		isWatched := o[isWatchedField]
		if !slices.ContainsFunc(c.rootsOf(address), func(root llvm.Value) bool { return !c.inputs[root] }) {
			isWatched = rewrite.Unlikely(c.Builder, isWatched)
		}
		c.when(isWatched, func() {
			if p.deed == checking.Reads {
				c.tellForGang("read", c.siteWord(p.site, p.bytes), object, address)
			} else {
				value, flags := c.writtenValue(a.instruction)
				c.tellForGang("write", c.siteWord(p.site|flags, p.bytes), object, address, value)
			}
		})
	}
}

// writtenValue lets the runtime tell whether two writes are of one value.
func (c *checker) writtenValue(write llvm.Value) (value llvm.Value, flags int64) {
	switch write.IntrinsicName() {
	case "llvm.memcpy":
		return c.bitsOf(write.Operand(1)), abi.SiteCopies
	case "llvm.memset":
		return c.Resize(write.Operand(1), c.word, false), abi.SiteFills
	}
	if write.Opcode() != llvm.Store || write.IsVolatile() {
		return c.Int64(0), abi.SiteHidesValue
	}
	value = c.Freeze(write.Operand(0))
	switch t := value.Type(); {
	case isPointer(value):
		return c.bitsOf(value), 0
	case !isAggregate(t) && c.layout.Size(t) <= 8:
		return c.Resize(c.Cast(llvm.BitCast, value, c.Context.Int(c.layout.Bits(t))), c.word, false), 0
	default:
		return c.bitsOf(c.VariableOf(value)), abi.SiteCopies
	}
}

func isAggregate(t llvm.Type) bool { return t.Kind() == llvm.StructKind || t.Kind() == llvm.ArrayKind }

func atomicFlags(atomic llvm.Value) int64 {
	flags := int64(abi.SiteReads | abi.SiteWrites | abi.SiteAcquires | abi.SiteReleases)
	switch {
	case atomic.HasMetadata(unordered):
		return abi.SiteReads | abi.SiteWrites
	case atomic.Opcode() == llvm.Load:
		flags = abi.SiteReads | abi.SiteAcquires
	case !rewrite.IsUpdate(atomic):
		flags = abi.SiteWrites | abi.SiteReleases
	}
	return flags & (abi.SiteReads | abi.SiteWrites | orderFlags(atomic))
}

func orderFlags(atomicOrFence llvm.Value) int64 {
	switch atomicOrFence.Ordering() {
	case llvm.Acquire:
		return abi.SiteAcquires
	case llvm.Release:
		return abi.SiteReleases
	case llvm.AcquireRelease, llvm.SequentiallyConsistent:
		return abi.SiteAcquires | abi.SiteReleases
	default:
		return 0
	}
}
