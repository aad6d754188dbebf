package spirv

import (
	"math"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/contract/spv"
)

type block struct {
	label        spv.ID
	instructions []spv.Instruction
	// successors and predecessors have an entry for each edge. Those of predecessors are from reached blocks.
	successors, predecessors []*block
	isReached                bool
	// rank is the place in reverse postorder.
	rank int
	ir   llvm.Block
	phis []*op
	// unrolling is what the header of a loop asks for: 0, a count, or fullUnrolling.
	unrolling int
}

const fullUnrolling = math.MaxInt

var terminators = []string{"Branch", "BranchConditional", "Switch", "Return", "ReturnValue", "Unreachable"}

var control = handlers{
	"Branch": func(o *op) llvm.Value { o.Jump(o.label().ir); return llvm.Value{} },
	"BranchConditional": func(o *op) llvm.Value {
		o.Branch(o.one(boolean).ir, o.label().ir, o.label().ir)
		return llvm.Value{}
	},
	"Switch":       switchOn,
	"Return":       returnFrom,
	"ReturnValue":  returnFrom,
	"Unreachable":  func(o *op) llvm.Value { o.Unreachable(); return llvm.Value{} },
	"FunctionCall": functionCall,
	"ExpectKHR":    expect,
	"Undef":        undefined,

	"Nop": passOver, "SelectionMerge": passOver, "LoopControlINTEL": passOver, "AssumeTrueKHR": passOver, "LifetimeStart": passOver, "LifetimeStop": passOver,
	"AliasDomainDeclINTEL": passOver, "AliasScopeDeclINTEL": passOver, "AliasScopeListDeclINTEL": passOver,
}

func passOver(*op) llvm.Value { return llvm.Value{} }

func (o *op) label() *block {
	id := o.word()
	require(o.blocks[id] != nil, "%%%d is not a label of the function", id)
	return o.blocks[id]
}

// findBlocks lists a function's blocks as they are written.
func (r *reader) findBlocks(f *function) (written []*block) {
	var open *block
	for in := range r.source.From(f.Offset) {
		r.current = in
		if in.Name == "Label" || in.Name == "FunctionEnd" {
			require(open == nil, "the block before it does not end in a branch or a return")
			if in.Name == "FunctionEnd" {
				break
			}
			open = &block{label: in.Result}
			r.blocks[in.Result], written = open, append(written, open)
		} else if open != nil {
			if open.instructions = append(open.instructions, in); slices.Contains(terminators, in.Name) {
				open = nil
			}
		} else {
			require(slices.Contains([]string{"Function", "FunctionParameter", "Line", "NoLine", "ExtInst"}, in.Name), "it is in no block")
		}
	}
	for _, k := range written {
		k.successors = r.begin(k.instructions[len(k.instructions)-1]).targets()
	}
	return written
}

func (o *op) targets() (targets []*block) {
	switch o.Name {
	case "Branch":
		return []*block{o.label()}
	case "BranchConditional":
		o.word()
		return []*block{o.label(), o.label()}
	case "Switch":
		selector := o.typeOf(o.definition(o.word()).Type)
		for targets = []*block{o.label()}; o.hasMore(); targets = append(targets, o.label()) {
			o.literal(selector)
		}
	}
	return targets
}

// reversePostorder puts each block after those that dominate it. SPIR-V demands that order, but Khronos's translator keeps LLVM's.
func reversePostorder(entry *block) (order []*block) {
	type visit struct {
		*block
		next int
	}
	entry.isReached = true
	for path := []visit{{entry, 0}}; len(path) > 0; {
		last := &path[len(path)-1]
		if last.next == len(last.successors) {
			order, path = append(order, last.block), path[:len(path)-1]
			continue
		}
		successor := last.successors[last.next]
		last.next++
		if successor.predecessors = append(successor.predecessors, last.block); !successor.isReached {
			successor.isReached, path = true, append(path, visit{successor, 0})
		}
	}
	slices.Reverse(order)
	for rank, k := range order {
		k.rank = rank
	}
	return order
}

// finishPhis gives each an operand for each edge. SPIR-V has one for each parent, reached or not.
func (r *reader) finishPhis(k *block) {
	for _, o := range k.phis {
		r.current = o.Instruction
		r.spend(int64(len(k.predecessors)))
		incoming := map[spv.ID]spv.ID{}
		for o.hasMore() {
			id := o.word()
			incoming[o.word()] = id
		}
		for _, from := range k.predecessors {
			require(incoming[from.label] != 0, "it has no value from %%%d", from.label)
			o.Operands = []uint32{incoming[from.label]}
			o.out.ir.AddIncoming(o.like(o.out.t), from.ir)
		}
	}
}

// loopControl reads a request to unroll. One not to is passed over, since LLVM leaves it on each loop that it has unrolled.
func (o *op) loopControl() int {
	const unroll, firstWithOperand, partialCount = 0x1, 0x8, 0x100
	mask := o.word()
	for bit := uint32(firstWithOperand); bit < partialCount; bit <<= 1 {
		if mask&bit != 0 {
			o.word()
		}
	}
	switch {
	case mask&partialCount != 0:
		return int(min(o.word(), math.MaxInt32))
	case mask&unroll != 0:
		return fullUnrolling
	default:
		return 0
	}
}

// passOnLoopHint gives a header's request to the latches, where LLVM looks for it.
func (k *block) passOnLoopHint() {
	for _, from := range k.predecessors {
		switch {
		case from.rank < k.rank || k.unrolling < 2:
		case k.unrolling == fullUnrolling:
			from.ir.Terminator().RequestFullUnrolling()
		default:
			from.ir.Terminator().RequestUnrolling(k.unrolling)
		}
	}
}

func switchOn(o *op) llvm.Value {
	selector := o.one(integer | boolean)
	instruction := o.Switch(selector.ir, o.label().ir)
	for o.hasMore() {
		instruction.AddCase(o.integerOf(selector.t.bits, o.literal(selector.t)), o.label().ir)
	}
	return llvm.Value{}
}

func returnFrom(o *op) llvm.Value {
	if t := o.owner.t.element; t.kind == void {
		o.ReturnVoid()
	} else {
		o.Return(o.like(t))
	}
	return llvm.Value{}
}

func expect(o *op) llvm.Value {
	t := o.yields(integer | boolean)
	actual, expected := o.like(t), o.like(t)
	if t.kind == vector {
		return actual
	}
	return o.IntrinsicOn("llvm.expect", actual, expected)
}
