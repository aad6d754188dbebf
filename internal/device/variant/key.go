package variant

import (
	"math"
	"math/bits"

	"brood/internal/contract/program"
	"brood/internal/device"
)

// key names a variant by what it promises the compiler, and by its tier. The fields are those of
// program.Generate. To add a promise, give it a field here and a line in job, ideal, keeps and isBestFor.
type key struct {
	localSize      [3]uint64
	commonRanges   bool
	buffers        program.BufferPromises
	loneLocalBytes uint64
	images         imageModesID
	tier           program.Tier
}

var (
	genericKey    = key{}
	quickKey      = key{tier: program.Quick}
	commonCaseKey = key{commonRanges: true, buffers: program.UsualBuffers}
	singleItemKey = key{localSize: [3]uint64{1, 1, 1}}
)

func (t *Table) job(k key) program.Generate {
	return program.Generate{
		Kernel: t.kernel.Name, LocalSize: k.localSize, CommonRanges: k.commonRanges, Buffers: k.buffers,
		LoneLocalBytes: k.loneLocalBytes, ImageModes: t.imageModes.at(k.images), Tier: k.tier,
	}
}

func (k key) isSpecialised() bool { return k.localSize[0] > 0 }
func (k key) isLone() bool        { return k.loneLocalBytes > 0 }
func (k key) isQuick() bool       { return k.tier == program.Quick }
func (k key) isTuned() bool       { return k.tier == program.Tuned }

// isSlowFor reports whether code lacks the vectors that lean code would have in place of some ideal. Lean code that
// serves every range has none.
func (k key) isSlowFor(ideal key) bool {
	return k.isQuick() || !k.isTuned() && !k.commonRanges && ideal.commonRanges
}

// lean is the key of the lean code that stands in for a tuned variant. One serves all sizes that fill a vector.
func (k key) lean(n *need) key {
	if k.tier = program.Lean; !n.isNarrow {
		k.localSize = [3]uint64{}
	}
	return k
}

// forAnySize is the key of the variant that serves the other local sizes too.
func (k key) forAnySize(n *need) key {
	switch {
	case !k.commonRanges:
		return k
	case k.isSpecialised() && n.isNarrow:
		return n.withImages(genericKey)
	default:
		k.localSize = [3]uint64{}
		return k
	}
}

// need is what a launch can promise.
type need struct {
	*device.Range
	arguments device.Arguments
	images    imageModesID
	// groupSize is zero unless all groups have the same, and the host has chosen it.
	groupSize [3]uint64
	// loneLocalBytes is zero unless the launch is worth a variant for groups of one item.
	loneLocalBytes uint64
	// isNarrow is set when the groups keep the promise of program.Generate.CommonRanges only in a specialised variant.
	hasSmallIDs, isNarrow bool
	// canSpecialise is false where the device has one variant in each tier.
	canSpecialise, isSingleItemStage bool
	// buffers holds once the arguments have been asked, which takes time.
	buffers      program.BufferPromises
	knowsBuffers bool
}

const (
	// minLoneItems groups of one item fill a few of the widest gangs.
	minLoneItems = 256
	// Each lane gets its own copy of local memory. Sizes are rounded up to powers of two, so that few variants serve all.
	minLoneLocalBytes, maxLoneLocalBytes = 128, 4096
)

func (t *Table) needOf(r *device.Range, arguments device.Arguments, hasOwnLocalSize bool) need {
	n := need{Range: r, arguments: arguments, hasSmallIDs: true, canSpecialise: t.policy.Specialises}
	if t.promisesImages && arguments != nil {
		n.images = t.imageModes.intern(arguments.ImageModes())
	}
	n.isNarrow = r.Global[0] < program.MinCommonWidth || r.Local[0] != 0 && r.Local[0] < program.MinCommonWidth
	isEven := hasOwnLocalSize
	for i := range r.Dimensions {
		n.hasSmallIDs = n.hasSmallIDs && r.Offset[i]+r.Global[i] <= math.MaxInt32
		isEven = isEven && r.Global[i]%r.Local[i] == 0
	}
	if isEven {
		n.groupSize = r.Local
	}
	if n.isSingleItemStage = t.hasPipes && r.Global == singleItemKey.localSize; n.isSingleItemStage {
		n.groupSize = r.Global
	}
	if volume(n.groupSize) == 1 && r.Global[0] >= minLoneItems && !t.hasPipes && !t.kernel.Enqueues && arguments != nil {
		if bytes := max(arguments.LargestLocalBuffer(), minLoneLocalBytes); max(bytes, t.kernel.LocalBytes) <= maxLoneLocalBytes {
			n.loneLocalBytes = 1 << bits.Len64(bytes-1)
		}
	}
	return n
}

// keptOf returns those of some promises that the launch's buffers keep.
func (n *need) keptOf(promises program.BufferPromises) program.BufferPromises {
	if promises != 0 && !n.knowsBuffers {
		n.knowsBuffers, n.buffers = true, n.arguments.BufferPromises()
	}
	return promises & n.buffers
}

// ideal is the key of the fastest code for the launch, if its buffers are the usual ones.
func (n *need) ideal(ignoresGroups bool) key {
	switch {
	case !n.canSpecialise:
		return genericKey
	case n.isSingleItemStage:
		return n.withImages(singleItemKey)
	case n.loneLocalBytes > 0 && !ignoresGroups:
		return n.withImages(key{loneLocalBytes: n.loneLocalBytes})
	}
	best := commonCaseKey
	if !ignoresGroups && volume(n.groupSize) >= program.MinCommonWidth {
		best.localSize = n.groupSize
	}
	if !n.keepsRange(best, ignoresGroups) {
		best = genericKey
	}
	return n.withImages(best)
}

func (n *need) withImages(k key) key {
	k.images = n.images
	return k
}

// keeps reports whether the launch keeps some promises.
func (n *need) keeps(promises key, ignoresGroups bool) bool {
	return (promises.images == anyImages || promises.images == n.images) && n.keepsRange(promises, ignoresGroups) &&
		n.keptOf(promises.buffers) == promises.buffers
}

func (n *need) keepsRange(promises key, ignoresGroups bool) bool {
	switch {
	case promises.commonRanges && !n.hasSmallIDs:
		return false
	case promises.isLone():
		return n.loneLocalBytes > 0 && n.loneLocalBytes <= promises.loneLocalBytes
	case promises.isSpecialised():
		return promises.localSize == n.groupSize
	case !promises.commonRanges:
		return true
	case ignoresGroups: // which the device widens
		return n.Global[0] >= program.MinCommonWidth
	default:
		return !n.isNarrow
	}
}

func volume(size [3]uint64) uint64 { return size[0] * size[1] * size[2] }
