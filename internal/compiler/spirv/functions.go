package spirv

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/contract/spv"
)

type function struct {
	spv.Instruction
	ir         llvm.Value
	t          *typ
	parameters []spv.ID
	linkage    uint32
}

// body is the state of the function that is being read.
type body struct {
	owner *function
	// prologue is the entry block, for variables and deferred values.
	prologue llvm.Block
	locals   map[spv.ID]value
	blocks   map[spv.ID]*block
}

func (r *reader) declareFunction(o *op) {
	o.word() // hints on inlining and purity
	f := &function{Instruction: r.current, t: o.typeOf(o.word())}
	require(f.t.kind == signature && f.t.element.ir == o.out.t.ir, "its function type does not fit")
	r.admit(f.t)
	var symbol string
	symbol, f.linkage = r.linkage(o.Result)
	if r.isKernelName[symbol] {
		symbol = portable.BodyPrefix + symbol
	}
	f.ir = r.addFunction(symbol, f.t.ir)
	f.ir.SetLinkage(linkages[f.linkage])
	for in := range r.source.From(o.Offset) {
		if in.Name == "Label" || in.Name == "FunctionEnd" {
			require((in.Name == "FunctionEnd") == (f.linkage == imported), "a function has a body unless it is imported")
			break
		}
		if in.Name == "FunctionParameter" {
			r.declareParameter(f, r.begin(in))
		}
	}
	require(len(f.parameters) == len(f.t.members), "the function lacks a parameter")
	r.functions[o.Result] = f
}

// addFunction makes a function convergent, as Clang does: it may hold a barrier.
func (r *reader) addFunction(symbol string, signature llvm.Type) llvm.Value {
	function := r.module.AddFunction(symbol, signature)
	require(function.Name() == symbol, "the symbol %q is defined twice", symbol)
	function.Attributes().Add("convergent", "nounwind")
	return function
}

func (r *reader) declareParameter(f *function, o *op) {
	index, t := len(f.parameters), o.out.t
	require(index < len(f.t.members) && f.t.members[index].ir == t.ir, "the function's type has no such parameter")
	f.parameters = append(f.parameters, o.Result)
	if t.kind != pointer {
		return
	}
	attributes, alignment := f.ir.ParameterAttributes(index), r.alignment(o.Result)
	if o.is("ByVal") {
		attributes.SetType("byval", t.target().ir)
		attributes.SetInt("align", max(alignment, r.module.Layout().Alignment(t.target().ir)))
	} else if o.is("NoAlias") || o.is("Restrict") {
		attributes.Add("noalias")
	}
}

func (r *reader) enter(f *function) {
	r.body = &body{owner: f, prologue: f.ir.AddBlock(""), locals: map[spv.ID]value{}, blocks: map[spv.ID]*block{}}
	r.AtEnd(r.prologue)
}

func (r *reader) inPrologue(build func()) {
	block, current := r.Block(), r.current
	r.AtEnd(r.prologue)
	build()
	r.AtEnd(block)
	r.SetSite(r.lines.site)
	r.current = current
}

func (r *reader) readBody(f *function) {
	if f.linkage == imported {
		return
	}
	r.enter(f)
	r.lines.enter()
	for i, id := range f.parameters {
		r.locals[id] = value{ir: f.ir.Parameter(i), t: r.typeOf(r.definition(id).Type), access: access{isVolatile: r.decorations[id].has("Volatile")}}
	}
	written := r.findBlocks(f)
	order := reversePostorder(written[0])
	for _, k := range written {
		if k.isReached {
			k.ir = f.ir.AddBlock("")
		}
	}
	for _, k := range order {
		r.readBlock(k)
	}
	for _, k := range order {
		r.finishPhis(k)
		k.passOnLoopHint()
	}
	r.AtEnd(r.prologue)
	r.Jump(order[0].ir)
}

func (r *reader) readBlock(k *block) {
	r.AtEnd(k.ir)
	for _, in := range k.instructions {
		switch o := r.begin(in); {
		case r.lines.follow(o):
		case in.Name == "Phi":
			r.admit(o.yields(data))
			o.out.ir = r.Phi(o.out.t.ir)
			k.phis, r.locals[in.Result] = append(k.phis, o), o.out
		case in.Name == "LoopMerge":
			o.Operands = o.Operands[min(2, len(o.Operands)):] // the labels say nothing that the graph does not
			k.unrolling = o.loopControl()
		default:
			if result := o.translate(); in.Result != 0 && result.t.kind != void {
				r.locals[in.Result] = result
			}
		}
	}
	r.lines.forget(r)
}

func (r *reader) function(id spv.ID) *function {
	f := r.functions[id]
	require(f != nil, "%%%d is not a function", id)
	return f
}

func functionCall(o *op) llvm.Value {
	callee := o.function(o.word())
	arguments := make([]llvm.Value, len(callee.parameters))
	for i, t := range callee.t.members {
		arguments[i] = o.like(t)
	}
	return o.callFunction(callee.ir, arguments)
}

func (r *reader) callFunction(callee llvm.Value, arguments []llvm.Value) llvm.Value {
	call := r.Call(callee, arguments...)
	for i := range arguments {
		call.ParameterAttributes(i).Copy(callee.ParameterAttributes(i))
	}
	return call
}
