// Package attribute names what lowering leaves in a module for the work-group compiler to read.
// All but the section are string attributes, and numbers are in decimal.
package attribute

import (
	"strconv"

	"brood/internal/compiler/llvm"
)

// Attributes of the parameters of a kernel or block kernel.
const (
	// Offset is the parameter's place in the argument block. Every parameter has it.
	Offset = "brood-offset"
	// Local, which has no value, is on pointers to local memory.
	Local = "brood-local"
	// Image, which has no value, is on the images whose descriptors a kernel reads.
	Image = "brood-image"
)

// Attributes of a kernel or block kernel.
const (
	// ArgumentBytes is the size of the argument block.
	ArgumentBytes = "brood-argument-bytes"
	// ArgumentAlignment is the alignment of the argument block.
	ArgumentAlignment = "brood-argument-alignment"
	// CaptureOffset is where the captures, or the pointer to them, lie in the argument block.
	// Only block kernels have it.
	CaptureOffset = "brood-capture-offset"
	// SubGroupSize is the size of the kernel's sub-groups: 8, 16 or 32. Without it they have 16 items.
	SubGroupSize = "brood-sub-group-size"
	// CapturesByPointer, which has no value, is on block kernels that take a pointer to their captures.
	CapturesByPointer = "brood-captures-by-pointer"
	// UniformGroups, which has no value, is on kernels whose groups all have the enqueued size.
	UniformGroups = "brood-uniform-groups"
	// DissolvedGroups, which has no value, is on a kernel that saw its groups until each was known to be one item.
	DissolvedGroups = "brood-dissolved-groups"
	// OrderedPipes, which has no value, is on kernels whose items make their pipe calls in order: group by group, and by linear id.
	OrderedPipes = "brood-ordered-pipes"
	// Unoptimised, which has no value, is on code that was built with -cl-opt-disable.
	Unoptimised = "brood-unoptimised"
	// FlushesDenormals, which has no value, is on code that was built with -cl-denorms-are-zero.
	FlushesDenormals = "brood-flushes-denormals"
	// UnsafeMath, which has no value, is on code that was built with -cl-unsafe-math-optimizations. Stored modules may lack it.
	UnsafeMath = "brood-unsafe-math"
)

// Attributes that the CPU's pass "children" adds.
const (
	// RecordBytes and RecordDimensions are those of struct brood_bundling, on a block whose children may be bundled.
	RecordBytes      = "brood-record-bytes"
	RecordDimensions = "brood-record-dimensions"
	// InvariantCaptures has a letter for each byte of such a block's captures: i if all children of a bundle agree in it, and else v.
	InvariantCaptures = "brood-invariant-captures"
	// SiteCount is how many bundles a kernel or block can be filling.
	SiteCount = "brood-site-count"
	// ChildrenAwaitGroups, which has no value, is on a kernel or block that may enqueue with CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP.
	ChildrenAwaitGroups = "brood-children-await-groups"
	// Dimensions is that of all ranges of a block. NoOffset, which has no value, says that they all begin at 0.
	Dimensions = "brood-dimensions"
	NoOffset   = "brood-no-offset"
	// SmallIDs, which has no value, is on a block whose ids all fit 31 bits.
	SmallIDs = "brood-small-ids"
)

// RequiredLocalSize are the attributes of the only local size that a kernel is launched with, by dimension.
var RequiredLocalSize = [3]string{"brood-local-size-0", "brood-local-size-1", "brood-local-size-2"}

// BlockSource is on the function of a block, and on its kernel. It is the JSON of a program.Block, with the
// block's place and, if it was built with source lines, its captures. Stored modules may lack it.
const BlockSource = "brood-block-source"

// LocalSection is the section of the globals that are local variables.
const LocalSection = "brood.local"

// RarePrefix begins the names of the built-in functions that are never inlined.
const RarePrefix = "__brood_rare_"

// GangOncePrefix begins the names of the functions that are called once for a whole gang.
const GangOncePrefix = "__brood_gang_once_"

// ByFormatPrefix begins the names of the functions that are inlined only where an image's format is known.
const ByFormatPrefix = "__brood_by_format_"

// Format gives the text of a numeric attribute.
func Format(number uint64) string { return strconv.FormatUint(number, 10) }

// Number reads a numeric attribute. An absent one is zero.
func Number(text string) uint64 {
	number, _ := strconv.ParseUint(text, 10, 64) // zero on failure
	return number
}

// Read returns a numeric attribute of a function or parameter. An absent one is zero.
func Read(attributes llvm.Attributes, key string) int64 {
	text, _ := attributes.Text(key)
	return int64(Number(text))
}

// Write sets a numeric attribute of a function or parameter.
func Write(attributes llvm.Attributes, key string, number int64) {
	attributes.SetText(key, Format(uint64(number)))
}

// Has reports whether a function or parameter has an attribute.
func Has(attributes llvm.Attributes, key string) bool {
	_, marked := attributes.Text(key)
	return marked
}
