package plan

import (
	"math"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// BarrierCall is the function that stands for a work-group's barrier in an item function.
const BarrierCall = "brood.barrier"

const wordBytes = 4

// price is what an instruction costs.
type price struct {
	// cycles is for a gang of some lanes. One lane means scalar code.
	cycles func(lanes int) float64
	// latency is in one lane, and in a gang.
	latency [2]float64
	// inRegisters is set for vector arithmetic, which slows down if its values are spilled.
	inRegisters bool
}

func fixed(cycles float64) price { return price{cycles: func(int) float64 { return cycles }} }

func (p *profile) priceOf(instruction llvm.Value, b *body, share float64) price {
	costs, form := &p.Model.Costs, p.Shapes.Of(instruction)
	if b.diverges {
		share /= 2
	}
	if a, ok := p.Classify(instruction); ok {
		return p.priceOfAccess(a, b, share)
	}
	b.isElementwise = b.isElementwise && !access.TouchesMemory(instruction)
	switch opcode := instruction.Opcode(); {
	case opcode == llvm.Br:
		return p.priceOfBranch(instruction, b)
	case instruction.CalleeName() == BarrierCall:
		return fixed(costs.Branch)
	case instruction.CalleeName() == shape.FailureHint:
		return fixed(0)
	case shape.IsPipeCall(instruction) && !shape.IsGroupOnce(instruction), p.Shapes.SharedArguments(instruction) > 0:
		return fixed(costs.SharedCall)
	case shape.IsAppend(instruction):
		return p.priceOfAppend(share)
	case opcode == llvm.Call && form.Varying && !model.HasVectorForm(instruction):
		return p.priceOfCall(instruction, share)
	case form == shape.Uniform && b.loop == nil: // it leaves the work-item loop
		return fixed(0)
	}
	class, registers := p.classOf(instruction), p.registersOf(instruction)
	return price{func(lanes int) float64 {
		if !form.Varying && !form.Speculated {
			lanes = 1
		}
		if lanes == 1 && instruction.Type().Kind() != llvm.VectorKind {
			return class.Scalar
		}
		return class.Vector * registers(lanes)
	}, [2]float64{class.Latency, class.Latency}, form.Varying}
}

func (p *profile) classOf(instruction llvm.Value) model.Operation {
	costs := &p.Model.Costs
	switch opcode, t := instruction.Opcode(), instruction.Type(); {
	case opcode == llvm.Phi && p.Shapes.IsJoin(p.Shapes.Graph.Node(instruction.Block())):
		return model.Operation{Vector: costs.Simple.Vector}
	case opcode == llvm.ExtractElement, opcode == llvm.InsertElement, opcode == llvm.ShuffleVector:
		if p.Unscalarised { // in lanes they only rename registers
			return model.Operation{Scalar: costs.Shuffle, Vector: costs.Shuffle, Latency: costs.Simple.Latency}
		}
		return model.Operation{}
	case isRoot(instruction):
		return costs.Root
	case opcode.IsIntegerDivision() && !instruction.Operand(1).IsConstant():
		return costs.Quotient
	case opcode == llvm.Mul, opcode.IsIntegerDivision():
		return costs.Multiply
	case opcode == llvm.FAdd, opcode == llvm.FSub, opcode == llvm.FMul, opcode == llvm.Call && t.HasReals(),
		opcode.IsCast() && opcode != llvm.BitCast && (t.HasReals() || instruction.Operand(0).Type().HasReals()):
		return costs.Real
	case opcode.IsBinary(), opcode == llvm.ICmp, opcode == llvm.FCmp, opcode == llvm.Select, opcode == llvm.FNeg, opcode == llvm.Call:
		return costs.Simple
	default: // part of an address, or of a neighbour
		return model.Operation{}
	}
}

func isRoot(value llvm.Value) bool {
	return value.Opcode() == llvm.FDiv || value.IntrinsicName() == "llvm.sqrt"
}

// registersOf tells how many registers an instruction works on.
func (p *profile) registersOf(instruction llvm.Value) func(lanes int) float64 {
	value := instruction
	if opcode := instruction.Opcode(); opcode == llvm.ICmp || opcode == llvm.FCmp {
		value = instruction.Operand(0)
	}
	bytes, scalars, inOnePiece := p.bytesOf(value), int64(max(value.Type().Len(), 1)), p.StaysInOnePiece(value)
	return func(lanes int) float64 {
		if lanes == 1 || inOnePiece {
			return float64(lanes) * p.Model.RegistersFor(bytes)
		}
		return float64(scalars) * p.Model.RegistersFor(int64(lanes)*bytes/scalars)
	}
}

// bytesOf is a value's size in one lane. A truth value takes a word, unless masks have registers of their own.
func (p *profile) bytesOf(value llvm.Value) int64 {
	switch t := value.Type(); {
	case t.Kind() == llvm.VoidKind:
		return 0
	case t == t.Context().Int(1) && !p.Model.MasksAreFree:
		return wordBytes
	default:
		return p.Layout.Size(t)
	}
}

func (p *profile) priceOfBranch(branch llvm.Value, b *body) price {
	costs, condition := &p.Model.Costs, branch.Condition()
	if condition.IsNil() {
		return fixed(0)
	}
	if p.Shapes.Of(condition) == shape.Uniform {
		return fixed(costs.Simple.Scalar)
	}
	p.hasGuards = p.hasGuards || !p.fromData[condition] && b.loop == nil
	guess := 0.0
	if p.fromData[condition] && !branch.HasWeights() && (b.loop == nil || branch.Block() != b.loop.Latch().Block) {
		guess = costs.Misprediction * mispredictedShare
	}
	masks := p.registersOf(condition)
	return price{cycles: func(lanes int) float64 {
		if lanes == 1 {
			return costs.Simple.Scalar + guess
		}
		if lanes > p.Model.MaskLanes {
			return float64(lanes)*costs.GatheredLane + guess
		}
		return costs.Branch + 2*masks(lanes)*costs.Simple.Vector + guess
	}}
}

// priceOfCall is for a call that each lane makes by itself. A copy passes over rows of memory, one for each lane.
func (p *profile) priceOfCall(call llvm.Value, active float64) price {
	costs, lines := &p.Model.Costs, 0.0
	each := costs.Call
	if name := call.IntrinsicName(); name == "llvm.memcpy" || name == "llvm.memset" {
		if bytes, ok := call.Operand(2).Int(); ok {
			each, lines = p.Model.RegistersFor(bytes)*(costs.Load+costs.Store), float64(bytes)/float64(p.Model.LineBytes)
		}
	}
	return price{cycles: func(lanes int) float64 {
		if lanes == 1 {
			return each
		}
		return active * (float64(lanes)*(each+costs.LoopedLane) + lines*p.unfollowedLines(lanes))
	}}
}

// priceOfAppend is for moving a bundle's cursor. In a gang, its lanes are ranked and served in turn, in much code that
// takes long to compile. So it is charged for each lane, and only other work can make the gang pay.
func (p *profile) priceOfAppend(active float64) price {
	costs := &p.Model.Costs
	return price{cycles: func(lanes int) float64 { return 2*costs.Load + costs.Store + float64(lanes-1)*active*costs.Child }}
}

// unfollowedLines is the cost of a line for each lane whose row the caches cannot follow.
func (p *profile) unfollowedLines(lanes int) float64 {
	return p.Model.Costs.Line * max(float64(lanes)-p.Model.Costs.Streams, 0)
}

func (p *profile) priceOfAccess(a access.Access, b *body, active float64) price {
	step, hasStep := int64(0), true
	if b.loop != nil {
		step, hasStep = p.StepIn(b.loop, a.Address)
	}
	b.isElementwise = b.isElementwise && hasStep && a.IsPlainNumber() && (max(step, -step) == a.Size || step == 0 && !a.Writes)
	b.usesPrivate = b.usesPrivate || a.Object == access.Private
	p.scatters = p.scatters || a.IsScattered()
	if a.Writes && a.Kind == access.Vector && a.Fallback.Kind == access.MaskedVector && b.loop == nil {
		p.vectorStores += active
	}
	if a.Kind == access.Uniform && b.loop == nil {
		return fixed(0)
	}
	inGang, isMerged := p.merged[a.Instruction]
	if !isMerged {
		inGang = a
	}
	steps := 1.0
	if inGang.Lowering != nil && inGang.IsScattered() && step == a.Size {
		steps = max(1, float64(b.walkSteps))
	}
	misses := p.missesOf(inGang, b, step, hasStep)
	return price{func(lanes int) float64 {
		switch {
		case lanes == 1:
			return p.Cost(a, 1, 1, 0) + misses(1)
		case inGang.Lowering == nil:
			return 0
		default:
			transposing := math.Log2(steps) * p.Model.Costs.Shuffle * p.Model.RegistersFor(int64(lanes)*a.Size)
			return p.Cost(inGang, lanes, active, min(1, float64(lanes)/rowLength))/steps + transposing + misses(lanes)
		}
	}, [2]float64{p.Model.Costs.LoadLatency, p.Latency(a)}, false}
}

// missesOf prices the lines of a buffer that an access takes unforeseen. A table that data indexes may well be at hand.
func (p *profile) missesOf(a access.Access, b *body, step int64, hasStep bool) func(lanes int) float64 {
	line, lineBytes := p.Model.Costs.Line, float64(p.Model.LineBytes)
	switch leaps := !hasStep || math.Abs(float64(step)) >= lineBytes; {
	case a.Lowering == nil || a.Object == access.Local || a.Object == access.Private || a.Shape == shape.Uniform:
	case a.IsScattered() && step != 0 && !leaps: // each lane walks along a row of its own
		return p.unfollowedLines
	case a.IsScattered() && !p.fromData[a.Address]:
		return func(lanes int) float64 { return line * float64(lanes) }
	case !a.IsScattered() && leaps: // together, so that the lanes share what they find
		return func(lanes int) float64 {
			if lanes == 1 && b.loop != nil && a.Shape.Stride != 0 { // each item goes through the same lines, by then in a further cache
				return p.Model.Costs.RevisitedLine
			}
			return line * (1 + math.Abs(float64(int64(lanes)*a.Shape.Stride))/lineBytes)
		}
	}
	return func(int) float64 { return 0 }
}
