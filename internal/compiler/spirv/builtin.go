package spirv

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// argument is one for a built-in function, whose symbol spells the types as in Itanium's C++ ABI.
type argument struct {
	ir llvm.Value
	// layers spell the type from the outside in, as {"P", "U3AS1K", "Dv4_", "f"} does const global float4 *.
	layers []string
}

var (
	realCodes    = map[llvm.TypeKind]string{llvm.HalfKind: "Dh", llvm.FloatKind: "f", llvm.DoubleKind: "d"}
	integerCodes = map[int][2]string{8: {"h", "c"}, 16: {"t", "s"}, 32: {"j", "i"}, 64: {"m", "l"}}
	handleNames  = map[string]string{
		"sampler_t": "ocl_sampler", "event_t": "ocl_event", "clk_event_t": "ocl_clkevent", "reserve_id_t": "ocl_reserveid", "queue_t": "ocl_queue",
	}
)

func spell(t llvm.Type, isSigned bool) []string {
	if t.Kind() == llvm.VectorKind {
		return append([]string{fmt.Sprint("Dv", t.Len(), "_")}, spell(t.Element(), isSigned)...)
	}
	code := realCodes[t.Kind()]
	if t.Kind() == llvm.IntegerKind {
		code = integerCodes[t.Bits()][pick(isSigned, 1, 0)]
	}
	require(code != "", "OpenCL's built-in functions take no operand of that type")
	return []string{code}
}

func spellName(name string) string { return strconv.Itoa(len(name)) + name }

func numeric(x llvm.Value, isSigned bool) argument { return argument{x, spell(x.Type(), isSigned)} }
func signed(x llvm.Value) argument                 { return numeric(x, true) }
func unsigned(x llvm.Value) argument               { return numeric(x, false) }
func named(x llvm.Value, name string) argument     { return argument{x, []string{spellName(name)}} }

// pointerTo takes the qualifiers K for const and V for volatile.
func pointerTo(x llvm.Value, qualifiers string, target ...string) argument {
	if space := x.Type().AddressSpace(); space != portable.Private {
		qualifiers = fmt.Sprint("U3AS", space, qualifiers)
	}
	return argument{x, append([]string{"P", qualifiers}, target...)}
}

// mangle numbers each type but the plain scalars, and refers to it when it comes again.
func mangle(name string, arguments []argument) string {
	var seen []string
	var substitute func(layers []string) string
	substitute = func(layers []string) string {
		if len(layers) == 1 && layers[0][0] > '9' {
			return layers[0]
		}
		key := strings.Join(layers, " ")
		switch index := slices.Index(seen, key); {
		case index == 0:
			return "S_"
		case index > 0:
			return "S" + strings.ToUpper(strconv.FormatInt(int64(index-1), 36)) + "_"
		}
		text := layers[0]
		if len(layers) > 1 {
			text += substitute(layers[1:])
		}
		seen = append(seen, key)
		return text
	}
	symbol := "_Z" + spellName(name) + pick(len(arguments) == 0, "v", "")
	for _, a := range arguments {
		symbol += substitute(a.layers)
	}
	return symbol
}

// call calls a built-in function. Linking reports one that the library lacks.
func (r *reader) call(name string, result llvm.Type, arguments ...argument) llvm.Value {
	return r.callSymbol(mangle(name, arguments), result, valuesOf(arguments)...)
}

func valuesOf(arguments []argument) []llvm.Value {
	values := make([]llvm.Value, len(arguments))
	for i, a := range arguments {
		values[i] = a.ir
	}
	return values
}

func signatureOf(result llvm.Type, arguments []llvm.Value) llvm.Type {
	types := make([]llvm.Type, len(arguments))
	for i, a := range arguments {
		types[i] = a.Type()
	}
	require(result.Kind() != llvm.FunctionKind, "its result cannot be a function")
	return llvm.FunctionType(result, types...)
}

func (r *reader) callSymbol(symbol string, result llvm.Type, arguments ...llvm.Value) llvm.Value {
	function, signature := r.module.Function(symbol), signatureOf(result, arguments)
	if function.IsNil() {
		function = r.addFunction(symbol, signature)
	}
	require(function.ContentType() == signature, "%s has another type elsewhere in the module", portable.SourceName(function))
	return r.Call(function, arguments...)
}

// arguments takes an operand for each letter:
//
//	i, u, z  a scalar as an int, a uint or a size_t
//	S, U     numbers of any type, as signed or unsigned
//	h        an image or another handle
//	p        a pointer, as a generic one to void
func (o *op) arguments(letters string) []argument {
	arguments := make([]argument, len(letters))
	for i, letter := range letters {
		switch letter {
		case 'i', 'u', 'z':
			arguments[i] = numeric(o.unsigned(pick(letter == 'z', 64, 32)), letter == 'i')
		case 'S', 'U':
			arguments[i] = numeric(o.of(number).ir, letter == 'S')
		case 'h':
			arguments[i] = handleArgument(o.one(image | handle))
		case 'p':
			arguments[i] = pointerTo(o.pointer(portable.Generic), "", "v")
		}
	}
	return arguments
}

func handleArgument(v value) argument {
	if v.t.kind == image {
		return named(v.ir, "ocl_"+strings.TrimSuffix(v.t.name, "t")+accessQualifiers[v.t.access].suffix)
	}
	return named(v.ir, handleNames[v.t.name])
}

// builtIn is for an instruction whose operands and result are those of a function.
func builtIn(name, letters string) func(*op) llvm.Value {
	return func(o *op) llvm.Value { return o.call(name, o.out.t.ir, o.arguments(letters)...) }
}

// builtInTest is for one whose Boolean is an int to the function.
func builtInTest(name, letters string) func(*op) llvm.Value {
	return func(o *op) llvm.Value { return o.isNonzero(o.call(name, o.Context.Int(32), o.arguments(letters)...)) }
}
