package access

import (
	"math/bits"
	"slices"

	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

var (
	combinedAtomics     = pass.NewSwitch("combined-atomics")
	speculatedStrides   = pass.NewSwitch("speculated-strides")
	interleavedAccesses = pass.NewSwitch("interleaved-accesses")
	unrolledStores      = pass.NewSwitch("unrolled-stores")
	blendedStores       = pass.NewSwitch("blended-stores")
)

// Classify fails for an instruction that is no access.
func (g *Gang) Classify(instruction llvm.Value) (Access, bool) {
	view, ok := g.ViewOf(instruction)
	if !ok {
		return Access{}, false
	}
	return g.classify(view, view.Value().Type()), true
}

func (g *Gang) classify(view View, t llvm.Type) Access {
	instruction := view.Instruction
	c := classifier{g, Access{View: view, Scalars: g.ScalarsOf(t), isInOnePiece: g.Unscalarised && IsLongVector(t) && view.Shape != shape.Uniform}}
	c.isPartial = g.Shapes.IsPartial(g.Shapes.Graph.Node(instruction.Block()))
	if c.Size = g.Layout.Size(t); len(c.Scalars) > 0 {
		c.elementBytes = g.Layout.Size(c.Scalars[0].Type)
	}
	switch form := view.Shape; {
	case view.IsUpdate:
		c.Lowering = c.update()
	case form == shape.Uniform && g.Shapes.AllUniform(instruction.Operands()):
		// A scalar spreads over the lanes for free as it is loaded, and would take shuffles to come out of a register.
		c.Lowering = &Lowering{Kind: Uniform, ByScalars: instruction.Type().Kind() == llvm.VectorKind && rewrite.IsPlain(instruction) &&
			!g.StaysInOnePiece(instruction) && g.Layout.Bits(c.Scalars[0].Type) >= 32}
	case len(c.Scalars) == 0 || g.StaysInOnePiece(view.Value()) || !c.hasWholeBytes() || !c.keepsOrderInVectors():
		c.Lowering = &Lowering{Kind: PerLane}
	case form.Varying || form.Speculated && !g.Runner.Allows(speculatedStrides):
		c.Lowering = c.scattered()
	default:
		if c.Lowering = c.strided(); c.Lowering == nil {
			c.Lowering = c.scattered()
		} else if form.Speculated {
			c.Unstrided = c.scattered()
		}
	}
	return c.Access
}

type classifier struct {
	*Gang
	Access
}

func (c classifier) update() *Lowering {
	if c.Instruction.Opcode() == llvm.AtomicRMW && c.Shape == shape.Uniform && c.Runner.Allows(combinedAtomics) {
		// Only from a sum can each lane tell what it would have found.
		if reduction, ok := model.Reductions[c.Instruction.Update()]; ok && (!c.Instruction.HasUsers() || reduction.Intrinsic == "add") {
			return &Lowering{Kind: Combined}
		}
	}
	if c.Object == Local && c.Runner.Allows(unrolledStores) { // it has no lock, and takes no longer than a turn of a loop
		return &Lowering{Kind: Unrolled, Guard: AllLanes, Fallback: &Lowering{Kind: PerLane}}
	}
	return &Lowering{Kind: PerLane}
}

func (c classifier) keepsOrderInVectors() bool {
	ordering := c.Instruction.Ordering()
	return ordering == llvm.NotAtomic || c.Model.Order == model.TotalStoreOrder && (!c.Writes || ordering != llvm.SequentiallyConsistent)
}

func (c classifier) hasWholeBytes() bool {
	return !slices.ContainsFunc(c.Scalars, func(s Scalar) bool { return int64(c.Layout.Bits(s.Type)) != 8*c.Layout.Size(s.Type) })
}

// areRow reports whether some scalars are of one type, and follow each other.
func (g *Gang) areRow(scalars []Scalar) bool {
	first := scalars[0]
	for i, other := range scalars {
		if other.Type != first.Type || other.Offset != first.Offset+int64(i)*g.Layout.Size(first.Type) {
			return false
		}
	}
	return true
}

// InterleaveFactor is the stride of an access in scalars of some type.
func (g *Gang) InterleaveFactor(v View, s Scalar) int {
	return int(max(v.Shape.Stride, -v.Shape.Stride) / g.Layout.Size(s.Type))
}

// CeilPowerOfTwo rounds up a number that is above 0.
func CeilPowerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

// fitsVectors reports whether one interleaved access can serve some of the scalars.
func (c classifier) fitsVectors(scalars []Scalar) bool {
	size, factor := c.Layout.Size(scalars[0].Type), c.InterleaveFactor(c.View, scalars[0])
	fits := factor <= CeilPowerOfTwo(len(scalars))
	if (!c.Writes || c.Model.MasksAreFree) && c.Runner.Allows(interleavedAccesses) { // a store must leave the gaps alone
		fits = fits || int64(factor)*size <= c.Model.MaxInterleavedStride && factor <= 2*c.Model.MaxMaskedFactor
	}
	return c.areRow(scalars) && c.Shape.Stride%size == 0 && factor >= len(scalars) && fits
}

// strided gives a full gang a path without a mask, unless the mask is free. It is nil if the stride is of no use.
func (c classifier) strided() *Lowering {
	if c.Shape.Stride == 0 {
		return &Lowering{Kind: OneAddress, ByScalars: true}
	}
	byScalars := !c.fitsVectors(c.Scalars)
	if byScalars && slices.ContainsFunc(c.Scalars, func(s Scalar) bool { return !c.fitsVectors([]Scalar{s}) }) {
		return nil
	}
	full := &Lowering{Kind: Vector, ByScalars: byScalars, Guard: AllLanes, Fallback: &Lowering{Kind: MaskedVector, ByScalars: byScalars}}
	switch factor, isOwn := c.InterleaveFactor(c.View, c.Scalars[0]), c.Object == Local || c.Object == Private; {
	case isOwn && c.Model.MasksAreFree && factor == 1:
		return full.Fallback
	case isOwn && !c.Model.MasksAreFree && c.Writes && !byScalars && c.Runner.Allows(blendedStores):
		full.Fallback = &Lowering{Kind: Blend, Guard: InObject, Fallback: &Lowering{Kind: PerLane}}
		if c.Object == Private && factor == 1 && c.Shape.Stride > 0 { // every lane has room for the variable
			full.Fallback = &Lowering{Kind: Blend}
		}
	case factor > c.Model.MaxMaskedFactor:
		full.Fallback = c.scattered()
	}
	if !c.Writes && c.Object != Unknown && !byScalars {
		full.Guard = AllLanesOrOnePage
	}
	return full
}

// scattered moves a lane's neighbouring scalars together, which is several times quicker than a gather for each.
func (c classifier) scattered() *Lowering {
	isRow := c.areRow(c.Scalars)
	isWord := len(c.Scalars) == 1 && c.Size >= 4
	switch {
	case c.Writes && isWord && c.Model.ScattersPay: // it pays for idle lanes too, but has no end to be predicted wrongly
		return &Lowering{Kind: Scatter, Guard: ManyLanes, Fallback: &Lowering{Kind: PerLane}}
	case c.Writes && len(c.Scalars) == 1 && c.Lanes <= c.Model.MaxUnrolledStores && !c.isPartial && c.Runner.Allows(unrolledStores):
		// In a loop, each lane's operands would be loaded after the store of the lane before, and wait for its address.
		return &Lowering{Kind: Unrolled, Guard: AllLanes, Fallback: &Lowering{Kind: PerLane}}
	case c.Writes && (len(c.Scalars) == 1 || !isRow):
		return &Lowering{Kind: PerLane}
	case c.Writes || !isRow:
		return &Lowering{Kind: Rows, ByScalars: !isRow}
	}
	gather := &Lowering{Kind: Rows}
	mayHaveIdleLanes := c.isPartial || !c.Shape.Varying // with a stride, only the gangs on an edge come to gather
	if isWord && c.Model.GathersPay && (!c.Model.GathersAreMicrocoded || mayHaveIdleLanes || c.Size == 8) {
		gather.Kind = Gather
	}
	if c.Shape.IsStrided() { // a full gang needs no vector of addresses
		return &Lowering{Kind: Rows, Guard: AllLanes, Fallback: gather}
	}
	return gather
}
