package ptx

import (
	"math"
	"strconv"
	"strings"
)

type parser struct{ scanner }

// Parse reads a module. Its errors name the line.
func Parse(text string) (module *Module, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case syntaxError:
			module, err = nil, failure.error
		default:
			panic(failure)
		}
	}()
	p := &parser{scanner{rest: text, line: 1}}
	p.next()
	module = p.header()
	for p.token != "" {
		p.declaration(module)
	}
	return module, nil
}

func (p *parser) header() *Module {
	p.expect(".version")
	version, err := strconv.Atoi(strings.Replace(p.token, ".", "", 1))
	if err != nil {
		p.fail("%q is no version", p.token)
	}
	p.next()
	p.expect(".target")
	target, err := strconv.Atoi(strings.TrimPrefix(p.token, "sm_"))
	if err != nil {
		p.fail("%q is no portable target", p.token)
	}
	p.skipLine()
	p.expect(".address_size")
	p.expect("64")
	return &Module{Version: version, Target: target}
}

func (p *parser) declaration(module *Module) {
	extern := p.accept(".extern")
	_ = p.accept(".visible") || p.accept(".weak") || p.accept(".common")
	switch p.token {
	case ".file":
		p.skipLine()
	case ".section":
		p.skipPast("}")
	case ".pragma":
		p.skipPast(";")
	case ".entry", ".func":
		module.Functions = append(module.Functions, p.function())
	case ".global", ".const", ".shared":
		for _, v := range p.variables() {
			v.Extern = extern
			module.Variables = append(module.Variables, v)
		}
	default:
		p.fail("unknown directive %q", p.token)
	}
}

func (p *parser) function() *Function {
	f := &Function{Entry: p.next() == ".entry"}
	f.Results = p.parameters()
	f.Name = p.word()
	f.Parameters = p.parameters()
	for !p.accept(";") {
		switch directive := p.next(); directive {
		case "{":
			f.Body = p.scope()
			return f
		case ".maxntid":
			f.MaxThreads = p.extent()
		case ".reqntid":
			f.RequiredThreads = p.extent()
		case ".maxnreg":
			f.MaxRegisters = int(p.integer())
		case ".minnctapersm":
			p.integer()
		case ".noreturn":
		default:
			p.fail("unknown directive %q", directive)
		}
	}
	return f
}

func (p *parser) extent() [3]int {
	extent := [3]int{int(p.integer()), 1, 1}
	for i := 1; i < 3 && p.accept(","); i++ {
		extent[i] = int(p.integer())
	}
	return extent
}

func (p *parser) parameters() (list []*Variable) {
	if !p.accept("(") {
		return nil
	}
	for !p.accept(")") {
		if len(list) > 0 {
			p.expect(",")
		}
		if p.token != ".param" {
			p.fail("expected .param, found %q", p.token)
		}
		list = append(list, p.declarator(p.attributes()))
	}
	return list
}

func (p *parser) variables() (list []*Variable) {
	common := p.attributes()
	for len(list) == 0 || p.accept(",") {
		list = append(list, p.declarator(common))
	}
	p.expect(";")
	return list
}

func (p *parser) attributes() Variable {
	v := Variable{Space: p.next()[1:]}
	if p.accept(".align") {
		v.Alignment = p.integer()
	}
	var known bool
	if v.Type, known = ParseType(strings.TrimPrefix(p.token, ".")); !known {
		p.fail("unknown type %q", p.token)
	}
	p.next()
	if p.accept(".ptr") { // what follows describes the memory pointed to
		_ = p.accept(".global") || p.accept(".shared") || p.accept(".const") || p.accept(".local")
		if p.accept(".align") {
			p.integer()
		}
	}
	v.Size = v.Type.Bytes()
	v.Alignment = max(v.Alignment, v.Size)
	return v
}

func (p *parser) declarator(v Variable) *Variable {
	v.Name = p.word()
	if p.accept("<") {
		v.Registers = int(p.integer())
		p.expect(">")
	}
	for p.accept("[") {
		var count uint64
		if p.token != "]" {
			count = p.integer()
		}
		v.Size *= count
		p.expect("]")
	}
	if p.accept("=") {
		v.Initial = []Operand{p.operand()}
		if v.Initial[0].Kind == List {
			v.Initial = v.Initial[0].Elements
		}
		if uint64(len(v.Initial))*v.Type.Bytes() > v.Size {
			p.fail("%s has too many initial values", v.Name)
		}
	}
	return &v
}

func (p *parser) scope() *Scope {
	s := &Scope{}
	for !p.accept("}") {
		switch p.token {
		case ".reg", ".local", ".shared", ".param":
			s.Variables = append(s.Variables, p.variables()...)
		case ".loc":
			p.skipLine()
		case ".pragma":
			p.skipPast(";")
		case "{":
			p.next()
			s.Statements = append(s.Statements, p.scope())
		default:
			s.Statements = append(s.Statements, p.statement())
		}
	}
	return s
}

func (p *parser) statement() any {
	in := &Instruction{Line: p.line}
	if p.accept("@") {
		guard := p.operand()
		in.Guard = &guard
	}
	name := p.word()
	if p.accept(":") {
		label := &Label{Name: name}
		if p.accept(".branchtargets") {
			label.Targets = p.operands(";")
		}
		return label
	}
	parts := strings.Split(name, ".")
	if parts[0] == "" {
		p.fail("unknown directive %q", name)
	}
	in.Opcode, in.Modifiers, in.Operands = parts[0], parts[1:], p.operands(";")
	return in
}

func (p *parser) operands(end string) (list []Operand) {
	for !p.accept(end) {
		if len(list) > 0 {
			p.expect(",")
		}
		list = append(list, p.operand())
	}
	return list
}

func (p *parser) atNumber() bool {
	return p.token == "-" || p.token != "" && p.token[0] >= '0' && p.token[0] <= '9'
}

func (p *parser) operand() Operand {
	switch {
	case p.accept("{"):
		return Operand{Kind: List, Elements: p.operands("}")}
	case p.accept("("):
		return Operand{Kind: List, Elements: p.operands(")")}
	case p.accept("["):
		address := p.operand()
		address.Kind = Address
		p.expect("]")
		return address
	case p.atNumber():
		return p.literal()
	}
	o := Operand{Negated: p.accept("!"), Name: p.word()}
	if o.Name == "generic" && p.accept("(") { // global and constant addresses are generic as they are
		o.Name = p.word()
		p.expect(")")
	}
	if p.accept("+") || p.token == "-" {
		o.Value = p.integer()
	}
	if p.accept("|") {
		return Operand{Kind: List, Elements: []Operand{o, p.operand()}}
	}
	return o
}

func (p *parser) literal() Operand {
	if text := strings.ToLower(p.token); strings.HasPrefix(text, "0f") || strings.HasPrefix(text, "0d") {
		bits, err := strconv.ParseUint(text[2:], 16, 64)
		if err != nil {
			p.fail("%q is no number", p.token)
		}
		p.next()
		return Operand{Kind: Literal, Value: bits, FloatBits: 4 * len(text[2:])}
	}
	if value, err := strconv.ParseFloat(p.token, 64); err == nil && strings.Contains(p.token, ".") {
		p.next()
		return Operand{Kind: Literal, Value: math.Float64bits(value), FloatBits: 64}
	}
	value := p.integer()
	if p.accept("(") {
		masked := p.operand()
		masked.Mask = value
		p.expect(")")
		return masked
	}
	return Operand{Kind: Literal, Value: value}
}

func (p *parser) integer() uint64 {
	negative := p.accept("-")
	value, err := strconv.ParseUint(strings.TrimSuffix(p.token, "U"), 0, 64)
	if err != nil {
		p.fail("expected an integer, found %q", p.token)
	}
	p.next()
	if negative {
		return -value
	}
	return value
}
