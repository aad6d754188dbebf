package machine

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"brood/test/standin/ptx"
)

// instruction is decoded once, into a function that runs it for some lanes of a warp.
type instruction struct {
	run action
	// guard is nil for an instruction that every lane runs.
	guard *operand
	line  int
}

type action func(w *warp, active lanes)

// decoder takes one instruction apart. Every modifier must be taken by somebody, so that none is
// ignored by accident.
type decoder struct {
	*linker
	within    *routine
	names     *scope
	syntax    *ptx.Instruction
	modifiers []string
}

// decoders has a function for each opcode. It is filled in init, since calls decode other functions.
var decoders map[string]func(*decoder) action

func init() {
	decoders = map[string]func(*decoder) action{}
	for opcodes, decoder := range map[string]func(*decoder) action{
		"add sub mul mad div min max abs neg":    decodeArithmetic,
		"rem mul24 mad24 sad":                    decodeInteger,
		"dp4a":                                   decodeDotProduct,
		"addc subc madc":                         decodeCarry,
		"fma rcp sqrt rsqrt sin cos lg2 ex2":     decodeFloat,
		"tanh copysign":                          decodeFloat,
		"and or xor not shl shr popc clz brev":   decodeBits,
		"bfind bfe bfi prmt shf lop3 bmsk szext": decodeBits,
		"setp":                                   decodeCompare,
		"testp":                                  decodeClassify,
		"selp":                                   decodeSelect,
		"mov":                                    decodeMove,
		"cvt":                                    decodeConvert,
		"cvta":                                   decodeConvertAddress,
		"isspacep":                               decodeSpaceTest,
		"ld ldu":                                 decodeLoad,
		"st":                                     decodeStore,
		"atom red":                               decodeAtomic,
		"membar fence":                           decodeFence,
		"bra":                                    decodeBranch,
		"brx":                                    decodeIndexedBranch,
		"call":                                   decodeCall,
		"ret exit":                               decodeReturn,
		"trap":                                   decodeTrap,
		"nanosleep":                              decodeSleep,
		"bar barrier":                            decodeBarrier,
		"activemask":                             decodeActiveMask,
		"vote":                                   decodeVote,
		"shfl":                                   decodeShuffle,
		"match":                                  decodeMatch,
		"redux":                                  decodeReduce,
	} {
		for opcode := range strings.FieldsSeq(opcodes) {
			decoders[opcode] = decoder
		}
	}
}

func decode(l *linker, within *routine, names *scope, syntax *ptx.Instruction) instruction {
	d := &decoder{l, within, names, syntax, slices.Clone(syntax.Modifiers)}
	decoder := decoders[syntax.Opcode]
	if decoder == nil {
		d.unknown()
	}
	in := instruction{run: decoder(d), line: syntax.Line}
	if len(d.modifiers) > 0 {
		d.unknown()
	}
	if syntax.Guard != nil {
		in.guard = d.value(*syntax.Guard, predicate)
	}
	return in
}

func (d *decoder) fail(format string, arguments ...any) {
	name := strings.Join(append([]string{d.syntax.Opcode}, d.syntax.Modifiers...), ".")
	refuse("line %d: %s: %s", d.syntax.Line, name, fmt.Sprintf(format, arguments...))
}

func (d *decoder) unknown() { d.fail("the stand-in does not know this instruction") }

// needs refuses an instruction that is newer than the module says that it is.
func (d *decoder) needs(version, target int) {
	if m := d.module.syntax; m.Version < version || m.Target < target {
		d.fail("needs PTX %d.%d and sm_%d", version/10, version%10, target)
	}
}

// take removes and returns the first modifier that is among the choices, or returns "".
func (d *decoder) take(choices ...string) string {
	for i, modifier := range d.modifiers {
		if slices.Contains(choices, modifier) {
			d.modifiers = slices.Delete(d.modifiers, i, i+1)
			return modifier
		}
	}
	return ""
}

func (d *decoder) has(modifier string) bool { return d.take(modifier) != "" }

func (d *decoder) require(choices ...string) string {
	taken := d.take(choices...)
	if taken == "" {
		d.unknown()
	}
	return taken
}

func (d *decoder) takeType() ptx.Type {
	for _, modifier := range d.modifiers {
		if t, ok := ptx.ParseType(modifier); ok {
			d.take(modifier)
			return t
		}
	}
	d.unknown()
	return ptx.Type{}
}

func (d *decoder) takeSpace() space {
	if d.has("shared::cta") {
		return shared
	}
	if d.take("param::entry", "param::func") != "" {
		return parameter
	}
	return space(max(slices.Index(spaceNames, d.take(spaceNames[global:]...)), 0))
}

func (d *decoder) arity(count int) {
	if len(d.syntax.Operands) != count {
		d.fail("has %d operands, not %d", len(d.syntax.Operands), count)
	}
}

func (d *decoder) symbol(name string) *symbol {
	s := d.lookUp(d.names, name)
	if s == nil {
		d.fail("%s is not declared", name)
	}
	return s
}

func (s *symbol) isRegister() bool { return s.variable != nil && s.variable.Space == "reg" }

var (
	predicate = ptx.Type{Kind: 'p', Bits: 1}
	u32       = ptx.Type{Kind: 'u', Bits: 32}
	u64       = ptx.Type{Kind: 'u', Bits: 64}
)

// operand is a source. Bits beyond the width of its type are undefined, in registers too.
type operand struct {
	register int32
	constant *vector
	// compute serves the rare operands that are neither.
	compute func(w *warp) *vector
}

func (w *warp) read(o *operand) *vector {
	if o.register >= 0 {
		return &w.registers[o.register]
	}
	if o.constant != nil {
		return o.constant
	}
	return o.compute(w)
}

func (d *decoder) constant(value uint64) *operand {
	if d.constants[value] == nil {
		d.constants[value] = broadcast(value)
	}
	return &operand{register: -1, constant: d.constants[value]}
}

func broadcast(value uint64) *vector {
	v := new(vector)
	for lane := range v {
		v[lane] = value
	}
	return v
}

// perLane is an operand that is worked out whenever it is read.
func perLane(value func(w *warp, lane int) uint64) *operand {
	v := new(vector)
	return &operand{register: -1, compute: func(w *warp) *vector {
		for m := w.alive; m != 0; m &= m - 1 {
			v[m.first()] = value(w, m.first())
		}
		return v
	}}
}

func literal(o ptx.Operand, t ptx.Type) uint64 {
	switch {
	case o.FloatBits == 64 && t.Bits == 32:
		return uint64(math.Float32bits(float32(math.Float64frombits(o.Value))))
	case o.FloatBits == 32 && t.Bits == 64:
		return math.Float64bits(float64(math.Float32frombits(uint32(o.Value))))
	}
	return o.Value
}

func (d *decoder) value(o ptx.Operand, t ptx.Type) *operand {
	if o.Kind == ptx.Literal {
		return d.constant(literal(o, t))
	}
	if o.Kind != ptx.Name {
		d.fail("expected a register or a constant")
	}
	if special := specialRegisters[o.Name]; special != nil {
		return perLane(special)
	}
	s := d.symbol(o.Name)
	switch {
	case s.label != nil:
		d.fail("%s is a label", o.Name)
	case !s.isRegister() && s.variable.Extern:
		return perLane(func(w *warp, _ int) uint64 { return shared.base() + w.block.grid.kernel.dynamicShared + o.Value })
	case !s.isRegister():
		return d.constant(s.address + o.Value)
	}
	d.checkWidth(s, t)
	if o.Negated {
		return perLane(func(w *warp, lane int) uint64 { return ^w.registers[s.register][lane] })
	}
	return &operand{register: s.register}
}

func (d *decoder) checkWidth(s *symbol, t ptx.Type) {
	if declared := s.variable.Type; declared.Bits < t.Bits || (declared == predicate) != (t == predicate) {
		d.fail("register %s does not fit the type", s.variable.Name)
	}
}

// register is a destination.
func (d *decoder) register(o ptx.Operand, t ptx.Type) int32 {
	if o.Name == "_" {
		return d.newRegister()
	}
	s := d.symbol(o.Name)
	if o.Kind != ptx.Name || !s.isRegister() {
		d.fail("expected a register")
	}
	d.checkWidth(s, t)
	return s.register
}

// registerAndFlag is a destination that may have a predicate beside it.
func (d *decoder) registerAndFlag(t ptx.Type) (register, flag int32) {
	o := d.syntax.Operands[0]
	if len(o.Elements) == 2 {
		return d.register(o.Elements[0], t), d.register(o.Elements[1], predicate)
	}
	return d.register(o, t), -1
}

func (d *decoder) source(index int, t ptx.Type) *operand { return d.value(d.syntax.Operands[index], t) }

// unary, binary and ternary make the action of an instruction whose lanes are independent. The
// first type is that of the result.

func (d *decoder) unary(result, ta ptx.Type, f func(a uint64) uint64) action {
	d.arity(2)
	to, a := d.register(d.syntax.Operands[0], result), d.source(1, ta)
	return func(w *warp, active lanes) {
		out, x := &w.registers[to], w.read(a)
		for ; active != 0; active &= active - 1 {
			i := active.first()
			out[i] = f(x[i])
		}
	}
}

func (d *decoder) binary(result, ta, tb ptx.Type, f func(a, b uint64) uint64) action {
	d.arity(3)
	to, a, b := d.register(d.syntax.Operands[0], result), d.source(1, ta), d.source(2, tb)
	return func(w *warp, active lanes) {
		out, x, y := &w.registers[to], w.read(a), w.read(b)
		for ; active != 0; active &= active - 1 {
			i := active.first()
			out[i] = f(x[i], y[i])
		}
	}
}

func (d *decoder) ternary(result, ta, tb, tc ptx.Type, f func(a, b, c uint64) uint64) action {
	d.arity(4)
	to, a, b, c := d.register(d.syntax.Operands[0], result), d.source(1, ta), d.source(2, tb), d.source(3, tc)
	return func(w *warp, active lanes) {
		out, x, y, z := &w.registers[to], w.read(a), w.read(b), w.read(c)
		for ; active != 0; active &= active - 1 {
			i := active.first()
			out[i] = f(x[i], y[i], z[i])
		}
	}
}

// extend makes all 64 bits of a value agree with its type.
func extend(t ptx.Type, value uint64) uint64 {
	shift := (64 - t.Bits) & 63
	if t.Kind == 's' {
		return uint64(int64(value<<shift) >> shift)
	}
	return value << shift >> shift
}

func truth(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}
