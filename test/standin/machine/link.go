package machine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"brood/test/standin/ptx"
)

// linker lays a kernel and its functions out as one array of instructions. With no recursion, each
// function has registers and local memory of its own, and nothing needs a stack.
type linker struct {
	module    *Module
	kernel    *Kernel
	routines  map[string]*routine
	globals   *scope
	constants map[uint64]*vector
	registers []*symbol
}

// routine is a function as its callers see it.
type routine struct {
	start               int32
	results, parameters []*symbol
	returnAddress       int32 // a register
	entry, done         bool
}

// symbol is what a name stands for.
type symbol struct {
	variable *ptx.Variable
	// A register has an index, and is mentioned from one instruction to another.
	register    int32
	first, last int
	// Memory has an address in a space. A parameter of a call lives in local memory.
	space   space
	address uint64
	// A label has a place in the code, or a list of other labels.
	label *ptx.Label
	place int32
}

type scope struct {
	outer   *scope
	symbols map[string]*symbol
	// families are the declarations of numbered registers, which get symbols when first used.
	families map[string]*ptx.Variable
}

func newScope(outer *scope) *scope {
	return &scope{outer, map[string]*symbol{}, map[string]*ptx.Variable{}}
}

func link(module *Module, entry *ptx.Function) *Kernel {
	k := &Kernel{Name: entry.Name, memory: module.memory, RequiredThreads: entry.RequiredThreads}
	if k.MaxThreads = product(entry.MaxThreads); k.MaxThreads == 0 {
		k.MaxThreads = product(entry.RequiredThreads)
	}
	l := &linker{module: module, kernel: k, routines: map[string]*routine{}, globals: newScope(nil), constants: map[uint64]*vector{}}
	k.start = l.routine(entry.Name).start
	k.LocalBytes = alignUp(k.LocalBytes, 16)
	k.Registers = min(l.maxLive(), cmp.Or(entry.MaxRegisters, maxRegisters), RegistersPerBlock/max(int(alignUp(uint64(k.MaxThreads), WarpSize)), 1)&^7)
	k.dynamicShared = alignUp(k.SharedBytes, l.dynamicAlignment())
	return k
}

func product(extent [3]int) int { return extent[0] * extent[1] * extent[2] }

func (l *linker) dynamicAlignment() uint64 {
	alignment := uint64(1)
	for _, s := range l.globals.symbols {
		if s.variable.Extern {
			alignment = max(alignment, s.variable.Alignment)
		}
	}
	return alignment
}

// maxLive takes each register to be live from its first mention to its last.
func (l *linker) maxLive() int {
	changes := make([]int, len(l.kernel.code)+1)
	for _, r := range l.registers {
		words := int(r.variable.Type.Bits+16) / 32
		changes[r.first] += words
		changes[r.last] -= words
	}
	live, peak := 0, 8
	for _, change := range changes {
		live += change
		peak = max(peak, live)
	}
	return peak
}

// routine decodes a function after all that it calls. The scheduler prefers low addresses, so the
// lanes of a warp that skip a call wait for those that make it.
func (l *linker) routine(name string) *routine {
	if r := l.routines[name]; r != nil {
		if !r.done {
			refuse("%s is recursive, which the stand-in does not support", name)
		}
		return r
	}
	f := l.module.functions[name]
	if f == nil {
		refuse("unresolved function %s", name)
	}
	r := &routine{entry: f.Entry, returnAddress: l.newRegister()}
	l.routines[name] = r
	l.decodeCallees(f.Body)
	names := newScope(l.globals)
	for _, v := range f.Results {
		r.results = append(r.results, l.declare(names, v))
	}
	for _, v := range f.Parameters {
		if f.Entry {
			l.declareKernelParameter(names, v)
		} else {
			r.parameters = append(r.parameters, l.declare(names, v))
		}
	}
	r.start = int32(len(l.kernel.code))
	l.decodeScope(r, names, &ptx.Scope{Statements: []any{f.Body, &ptx.Instruction{Opcode: "ret"}}})
	r.done = true
	return r
}

func (l *linker) decodeCallees(body *ptx.Scope) {
	for _, statement := range body.Statements {
		switch s := statement.(type) {
		case *ptx.Scope:
			l.decodeCallees(s)
		case *ptx.Instruction:
			if i := slices.IndexFunc(s.Operands, func(o ptx.Operand) bool { return o.Kind == ptx.Name }); s.Opcode == "call" && i >= 0 {
				l.routine(s.Operands[i].Name)
			}
		}
	}
}

func (l *linker) decodeScope(r *routine, outer *scope, body *ptx.Scope) {
	names := newScope(outer)
	for _, v := range body.Variables {
		l.declare(names, v)
	}
	for _, statement := range body.Statements {
		if label, ok := statement.(*ptx.Label); ok {
			names.symbols[label.Name] = &symbol{label: label}
		}
	}
	for _, statement := range body.Statements {
		switch s := statement.(type) {
		case *ptx.Scope:
			l.decodeScope(r, names, s)
		case *ptx.Label:
			names.symbols[s.Name].place = int32(len(l.kernel.code))
		case *ptx.Instruction:
			l.kernel.code = append(l.kernel.code, decode(l, r, names, s))
		}
	}
}

func (l *linker) newRegister() int32 {
	l.kernel.vectors++
	return int32(l.kernel.vectors - 1)
}

// place takes room for a variable from a space of which used bytes are taken.
func place(v *ptx.Variable, in space, used *uint64) *symbol {
	offset := alignUp(*used, v.Alignment)
	*used = offset + v.Size
	return &symbol{variable: v, space: in, address: in.base() + offset}
}

func (l *linker) declareKernelParameter(names *scope, v *ptx.Variable) {
	s := place(v, parameter, &l.kernel.ParameterBytes)
	names.symbols[v.Name] = s
	l.kernel.Parameters = append(l.kernel.Parameters, Parameter{s.address - parameter.base(), v.Size})
}

func (l *linker) declare(names *scope, v *ptx.Variable) *symbol {
	var s *symbol
	switch {
	case v.Registers > 0:
		names.families[v.Name] = v
		return nil
	case v.Space == "reg":
		s = &symbol{variable: v, register: l.newRegister(), first: len(l.kernel.code), last: len(l.kernel.code)}
		l.registers = append(l.registers, s)
	case v.Space == "shared" && v.Extern:
		s = &symbol{variable: v, space: shared} // its address is known once all others are
	case v.Space == "shared":
		s = place(v, shared, &l.kernel.SharedBytes)
	case v.Space == "local" || v.Space == "param":
		s = place(v, local, &l.kernel.LocalBytes)
	default:
		region := l.module.Variables[v.Name]
		s = &symbol{variable: v, space: region.space, address: region.Address}
	}
	names.symbols[v.Name] = s
	return s
}

// lookUp returns nil for an unknown name. A kernel takes room only for the module's shared
// variables that it mentions.
func (l *linker) lookUp(names *scope, name string) *symbol {
	stem := strings.TrimRight(name, "0123456789")
	for ; names != nil; names = names.outer {
		if s := names.symbols[name]; s != nil {
			s.last = len(l.kernel.code)
			return s
		}
		if family := names.families[stem]; family != nil {
			if number, err := strconv.Atoi(name[len(stem):]); err == nil && number < family.Registers {
				return l.declare(names, &ptx.Variable{Name: name, Space: "reg", Type: family.Type})
			}
		}
	}
	for _, v := range l.module.syntax.Variables {
		if v.Name == name {
			return l.declare(l.globals, v)
		}
	}
	return nil
}
