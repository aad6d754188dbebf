package children

import (
	"math"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/contract/abi"
)

const (
	// unknown stands for an operand that is no constant.
	unknown = -1
	// waitWorkGroup is the last of the flags.
	waitWorkGroup = 2
)

// launch is one call of enqueue_kernel.
type launch struct {
	question, block     llvm.Value
	flags, dimensions   int64
	mayBePlain          bool
	global, local, from [3]int64
	globalValues        [3]llvm.Value
}

func launchesIn(parent llvm.Value) (launches []launch) {
	for call := range parent.Instructions() {
		if call.CalleeName() == siteQuestion {
			launches = append(launches, readLaunch(call))
		}
	}
	return launches
}

func readLaunch(call llvm.Value) launch {
	const block, flags, isPlain, dimensions, global, local, offset = 0, 1, 2, 3, 4, 7, 10
	constant := func(operand int) int64 {
		if value, ok := call.Operand(operand).Int(); ok && value >= 0 && value <= math.MaxInt32 {
			return value
		}
		return unknown
	}
	l := launch{question: call, block: call.Operand(block), flags: constant(flags), dimensions: constant(dimensions), mayBePlain: constant(isPlain) != 0}
	if l.dimensions < 1 || l.dimensions > 3 {
		l.dimensions = unknown
	}
	for d := range 3 {
		switch {
		case l.dimensions == unknown:
			l.global[d], l.local[d], l.from[d] = unknown, unknown, unknown
		case int64(d) < l.dimensions:
			l.global[d], l.local[d], l.from[d] = constant(global+d), constant(local+d), constant(offset+d)
			l.globalValues[d] = call.Operand(global + d)
		default:
			l.global[d], l.local[d] = 1, 1
		}
	}
	return l
}

// items returns how many work-items some sizes make, or unknown if that is none or over a limit.
func items(sizes [3]int64, limit int64) int64 {
	product := int64(1)
	for _, size := range sizes {
		if product *= size; size <= 0 || product > limit {
			return unknown
		}
	}
	return product
}

func (l launch) mayBeBundled() bool {
	isLarge := items(l.global, math.MaxInt32) > abi.MaxSmallItems
	return l.mayBePlain && l.flags >= 0 && l.flags <= waitWorkGroup && !isLarge
}

func (l launch) mayAwaitGroup() bool { return l.flags == waitWorkGroup || l.flags == unknown }

func (l launch) isOneItem() bool { return l.dimensions == 1 && l.global[0] == 1 && l.from[0] == 0 }

func (l launch) hasSmallIDs() bool {
	for d := range 3 {
		if l.global[d] == unknown || l.from[d] == unknown || l.global[d]+l.from[d] > math.MaxInt32 {
			return false
		}
	}
	return true
}

// localSize is the one that the runtime will use, which keeps a small range whole.
func (l launch) localSize() [3]int64 {
	for d := range max(l.dimensions, 1) {
		if l.local[d] != 0 {
			return l.local
		}
	}
	if items(l.global, abi.MaxSmallItems) == unknown {
		return l.local
	}
	return l.global
}

func (l launch) hasUniformGroups() bool {
	for d, size := range l.localSize() {
		if size > 1 && !isMultiple(l.globalValues[d], size) {
			return false
		}
	}
	return true
}

// isMultiple follows arithmetic only for powers of two, which survive its wrapping round.
func isMultiple(value llvm.Value, of int64) bool {
	if constant, ok := value.Int(); ok {
		return constant%of == 0 && (constant >= 0 || of&(of-1) == 0)
	}
	if of&(of-1) != 0 {
		return false
	}
	switch value.Opcode() {
	case llvm.ZExt, llvm.SExt:
		return isMultiple(value.Operand(0), of)
	case llvm.Mul, llvm.And:
		return value.Operand(0).IsConstant() && isMultiple(value.Operand(0), of) || value.Operand(1).IsConstant() && isMultiple(value.Operand(1), of)
	case llvm.Shl:
		places, ok := value.Operand(1).Int()
		return ok && places >= 0 && places < 32 && 1<<places >= of
	default:
		return false
	}
}

// markRange records what all ranges of a block have in common. The runtime may choose another local size for a block
// that cannot tell, unless its range is just one group.
func markRange(block llvm.Value, launches []launch, seesGroups bool) {
	if all(launches, launch.hasSmallIDs) {
		block.Attributes().SetText(attribute.SmallIDs, "")
	}
	if dimensions := launches[0].dimensions; dimensions != unknown && all(launches, func(l launch) bool { return l.dimensions == dimensions }) {
		attribute.Write(block.Attributes(), attribute.Dimensions, dimensions)
	}
	if all(launches, func(l launch) bool { return l.from == [3]int64{} }) {
		block.Attributes().SetText(attribute.NoOffset, "")
	}
	local := launches[0].localSize()
	if items(local, abi.MaxGroupSize) != unknown && all(launches, func(l launch) bool { return l.localSize() == local && (seesGroups || l.global == local) }) {
		lower.MarkLocalSize(block, [3]uint64{uint64(local[0]), uint64(local[1]), uint64(local[2])}, all(launches, launch.hasUniformGroups))
	}
}
