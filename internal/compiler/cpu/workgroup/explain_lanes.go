package workgroup

import (
	"slices"

	"brood/internal/compiler/cpu/simd"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
	"brood/internal/program"
	"brood/internal/quantity"
)

// note drops what is cheap and has no place, such as the loads of the kernel's arguments.
func (e *Explainer) note(at program.Place, kind program.NoteKind, text string) {
	if at.Line > 0 || kind.IsCostly() {
		e.current.Notes = append(e.current.Notes, program.Note{Place: at, Kind: kind, Text: text})
	}
}

// noteSerialLoop takes the helper into which a loop has been moved.
func (e *Explainer) noteSerialLoop(helper llvm.Value) {
	if e == nil {
		return
	}
	graph, err := flow.New(helper)
	if err != nil {
		return // the loop came out of a graph, so it makes one
	}
	for _, loop := range graph.Loops {
		if loop.Parent == nil {
			e.note(loopPlace(loop), program.SerialLoop, "loop runs one lane after another, since in vectors it would be mostly gathers")
		}
	}
}

// loopPlace is that of the jump back, which Clang puts at the loop's keyword.
func loopPlace(loop *flow.Loop) program.Place {
	for _, node := range slices.Backward(loop.Nodes) {
		if at := PlaceOf(node.Block.Terminator()); at.Line > 0 {
			return at
		}
	}
	return program.Place{}
}

// widen is simd.Widen, with notes of what becomes of branches, loops, accesses and calls.
func (e *Explainer) widen(shapes *shape.Analysis, options simd.Options) (llvm.Value, error) {
	if e == nil {
		return simd.Widen(shapes, options)
	}
	e.noteControl(shapes)
	ways := map[llvm.Value][]simd.Way{}
	options.Observer = func(instruction llvm.Value, way simd.Way) { ways[instruction] = append(ways[instruction], way) }
	widened, err := simd.Widen(shapes, options)
	for instruction, built := range ways {
		if at := PlaceOf(instruction); e.written[operation{at, instruction.Opcode()}] {
			if kind, text := describeWays(shapes, instruction, built); text != "" {
				e.note(at, kind, text)
			}
		}
	}
	return widened, err
}

func (e *Explainer) noteControl(shapes *shape.Analysis) {
	loops := map[program.Place]bool{}
	for _, loop := range shapes.Graph.Loops {
		loops[loopPlace(loop)] = true
		if shapes.IsDivergent(loop) {
			e.note(loopPlace(loop), program.DivergentLoop, "loop diverges: it runs until its last lane has left")
		} else {
			e.note(loopPlace(loop), program.UniformLoop, "loop is uniform")
		}
	}
	for _, node := range shapes.Graph.Nodes {
		branch := node.Block.Terminator()
		at := PlaceOf(branch)
		switch {
		case branch.Condition().IsNil() || loops[at] || at.Line == 0:
		case shapes.Of(branch.Condition()) == shape.Uniform:
			e.note(at, program.UniformBranch, "branch is uniform")
		default:
			e.note(at, program.DivergentBranch, "branch diverges: each side runs under a mask")
		}
	}
}

var accessNouns = map[llvm.Opcode]string{
	llvm.Load: "load", llvm.Store: "store", llvm.AtomicRMW: "atomic update", llvm.AtomicCmpXchg: "atomic update",
}

// describeWays returns no text for what is not worth a note.
func describeWays(shapes *shape.Analysis, instruction llvm.Value, ways []simd.Way) (program.NoteKind, string) {
	access, isAccess := rewrite.AccessOf(instruction)
	if !isAccess {
		if ways[0] != simd.EachLane || shape.IsGangOnce(instruction) {
			return "", ""
		}
		return program.LaneByLane, describeSerialOperation(instruction)
	}
	noun, address := accessNouns[instruction.Opcode()], shapes.Of(access.Address)
	var kind program.NoteKind
	var text string
	switch ways[0] {
	case simd.Once:
		kind, text = program.SharedAccess, "one "+noun+" for all lanes"
	case simd.InVectors:
		kind, text = program.VectorAccess, "vector "+noun+": "+describeAddress(address)
	case simd.Gathered:
		return program.Gather, "gather: " + describeAddress(address)
	case simd.InPattern:
		return program.Gather, "gather, or a vector load if the lanes keep to the pattern of the index"
	case simd.FromWindow:
		return program.Gather, "gather, or a vector load if the addresses turn out near each other"
	case simd.InRows:
		if noun == "load" {
			return program.Gather, "gather, with the fields beside it: " + describeAddress(address)
		}
		return program.LaneByLane, "store lane by lane, with the fields beside it: " + describeAddress(address)
	case simd.Scattered:
		return program.LaneByLane, "store lane by lane, or by a scatter if most are active: " + describeAddress(address)
	case simd.EachLane:
		return program.LaneByLane, noun + " lane by lane: " + describeAddress(address)
	}
	switch {
	case address.Presumed:
		text += " (tested as it runs; else lane by lane)"
	case slices.ContainsFunc(ways, func(way simd.Way) bool { return way >= simd.Gathered }):
		text += " (lane by lane if some are idle)"
	}
	return kind, text
}

func describeSerialOperation(instruction llvm.Value) string {
	switch name := instruction.IntrinsicName(); {
	case name == "llvm.memcpy" || name == "llvm.memmove" || name == "llvm.memset":
		return "copy or fill of memory, lane by lane"
	case name != "":
		return name + " lane by lane: it has no vector form"
	case instruction.Opcode() != llvm.Call:
		return "operation lane by lane: it has no vector form"
	case instruction.Callee().IsDeclaration():
		return "call into the runtime, lane by lane"
	default:
		return "" // a serial loop, which has its note
	}
}

func describeAddress(address shape.Shape) string {
	switch {
	case address.Varying:
		return "the address has no fixed step from lane to lane"
	case address.Stride == 0:
		return "all have one address"
	case address.Stride < 0:
		return "lanes are " + quantity.Counted(uint64(-address.Stride), "byte") + " apart, backwards"
	default:
		return "lanes are " + quantity.Counted(uint64(address.Stride), "byte") + " apart"
	}
}
