package machine

import "brood/test/standin/ptx"

func (d *decoder) label(o ptx.Operand) *symbol {
	s := d.symbol(o.Name)
	if s.label == nil {
		d.fail("%s is no label", o.Name)
	}
	return s
}

func decodeBranch(d *decoder) action {
	uniform := d.has("uni")
	d.arity(1)
	target := d.label(d.syntax.Operands[0])
	return func(w *warp, active lanes) {
		switch {
		case active == w.group:
			w.at = target.place - 1
		case uniform:
			w.fault(IllegalInstruction, active.first(), "the threads of a warp disagree at bra.uni")
		default:
			w.send(active, target.place)
		}
	}
}

func decodeIndexedBranch(d *decoder) action {
	d.require("idx")
	d.has("uni")
	d.arity(2)
	index := d.source(0, u32)
	var targets []*symbol
	for _, o := range d.label(d.syntax.Operands[1]).label.Targets {
		targets = append(targets, d.label(o))
	}
	return func(w *warp, active lanes) {
		for indices := w.read(index); active != 0; active &= active - 1 {
			i := uint32(indices[active.first()])
			if int(i) >= len(targets) {
				w.fault(IllegalInstruction, active.first(), "branches to target %d of %d", i, len(targets))
			}
			w.send(active&-active, targets[i].place)
		}
	}
}

// transfer copies between the parameters of a caller and those of its callee.
type transfer struct{ to, from, size uint64 }

func (w *warp) copyLocal(active lanes, transfers []transfer) {
	for ; active != 0; active &= active - 1 {
		frame := w.frame(active.first())
		for _, t := range transfers {
			copy(frame[t.to:t.to+t.size], frame[t.from:])
		}
	}
}

// transfers copies from the caller's variables to the callee's.
func (d *decoder) transfers(actual []ptx.Operand, formal []*symbol) (list []transfer) {
	if len(actual) != len(formal) {
		d.fail("passes %d values for %d", len(actual), len(formal))
	}
	for i, o := range actual {
		s := d.symbol(o.Name)
		if s.space != local || s.variable.Space != "param" || s.variable.Size != formal[i].variable.Size {
			d.fail("%s does not match %s", o.Name, formal[i].variable.Name)
		}
		list = append(list, transfer{formal[i].address - local.base(), s.address - local.base(), s.variable.Size})
	}
	return list
}

// decodeCall adds the call itself to the code, and returns what follows the callee's return.
func decodeCall(d *decoder) action {
	d.has("uni")
	operands := d.syntax.Operands
	var results, arguments []ptx.Operand
	if len(operands) > 0 && operands[0].Kind == ptx.List {
		results, operands = operands[0].Elements, operands[1:]
	}
	if len(operands) == 0 || len(operands) > 2 || d.syntax.Guard != nil {
		d.unknown()
	}
	if len(operands) == 2 {
		arguments = operands[1].Elements
	}
	callee := d.routine(operands[0].Name)
	if callee.entry {
		d.fail("%s is a kernel", operands[0].Name)
	}
	in, out := d.transfers(arguments, callee.parameters), d.transfers(results, callee.results)
	for i, t := range out {
		out[i].to, out[i].from = t.from, t.to
	}
	d.kernel.code = append(d.kernel.code, instruction{line: d.syntax.Line, run: func(w *warp, active lanes) {
		w.copyLocal(active, in)
		for m := active; m != 0; m &= m - 1 {
			w.registers[callee.returnAddress][m.first()] = uint64(w.at + 1)
		}
		w.send(active, callee.start)
	}})
	return func(w *warp, active lanes) { w.copyLocal(active, out) }
}

func decodeReturn(d *decoder) action {
	d.has("uni")
	d.arity(0)
	if d.within.entry || d.syntax.Opcode == "exit" {
		return (*warp).exit
	}
	address := d.within.returnAddress
	return func(w *warp, active lanes) {
		for ; active != 0; active &= active - 1 {
			w.send(active&-active, int32(w.registers[address][active.first()]))
		}
	}
}

func decodeTrap(d *decoder) action {
	d.arity(0)
	return func(w *warp, active lanes) { w.fault(Trap, active.first(), "trap") }
}

func decodeSleep(d *decoder) action {
	d.needs(63, 70)
	d.require("u32")
	d.arity(1)
	return func(w *warp, active lanes) {
		w.polled |= active
		w.budget = 0
	}
}

// Every access takes effect at once, so a fence has nothing to do.
func decodeFence(d *decoder) action {
	d.take("sc", "acq_rel", "acquire", "release")
	d.require("cta", "gl", "gpu", "sys")
	return func(*warp, lanes) {}
}
