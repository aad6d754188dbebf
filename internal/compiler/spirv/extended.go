package spirv

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/contract/spv"
)

var extended = handlers{"ExtInst": extendedInstruction}

// renamed has the instructions of OpenCL.std whose function has another name. The rest only lose an s_ or a u_.
var renamed = map[string]string{"fclamp": "clamp", "fmax_common": "max", "fmin_common": "min"}

// lastIsUnsigned lists the functions whose last operand is unsigned, whatever the others are.
var lastIsUnsigned = []string{"nan", "upsample", "shuffle", "shuffle2"}

// storesInts lists the functions whose pointer leads to integers. That of the others leads to their result's type.
var storesInts = []string{"frexp", "lgamma_r", "remquo"}

const maxExtendedOperands = 3

func (o *op) instructionSet() string { return o.names[o.definition(o.word(), "ExtInstImport").Result] }

func extendedInstruction(o *op) llvm.Value {
	o.word() // lines.follow has taken those of the other sets
	switch name := spv.OpenCLStd.Name(o.word()); {
	case name[0] == '#':
		fail("%s has no instruction %s", openCLStd, name)
		return llvm.Value{}
	case name == "printf":
		return o.printf()
	case name == "prefetch":
		return llvm.Value{} // the targets prefetch by themselves
	case name == "mad": // what a producer makes of a*b + c, so it rounds as that does in OpenCL C
		t := o.yields(floating)
		return o.IntrinsicOn("llvm.fmuladd", o.like(t), o.like(t), o.like(t)).Allow(o.liberties())
	case name == "sqrt":
		return o.within(rootUlps, o.mathematics(name))
	case strings.HasPrefix(name, "vload"), strings.HasPrefix(name, "vstore"):
		return o.vectorAccess(name)
	default:
		return o.mathematics(name)
	}
}

func (o *op) mathematics(instruction string) llvm.Value {
	name, isUnsigned := strings.CutPrefix(strings.TrimPrefix(instruction, "s_"), "u_")
	name = cmp.Or(renamed[name], name)
	t := o.yields(number).ir
	require(len(o.Operands) <= maxExtendedOperands, "%s has too many operands", instruction)
	var arguments []argument
	for o.hasMore() {
		if x := o.of(number | pointer); x.t.kind == pointer {
			arguments = append(arguments, pointerTo(x.ir, "", spell(pick(slices.Contains(storesInts, name), t.WithScalar(o.Context.Int(32)), t), true)...))
		} else {
			arguments = append(arguments, numeric(x.ir, !isUnsigned && (o.hasMore() || !slices.Contains(lastIsUnsigned, name))))
		}
	}
	return o.call(name, t, arguments...).Allow(o.liberties())
}

// vectorAccess reads vloadn, vstorea_halfn_r and their kin.
func (o *op) vectorAccess(instruction string) llvm.Value {
	name, isRounded := strings.CutSuffix(instruction, "_r")
	name = strings.TrimSuffix(name, "n")
	var arguments []argument
	moved, qualifiers := o.out.t, "K"
	if strings.HasPrefix(name, "vstore") {
		stored := o.of(number)
		moved, qualifiers, arguments = stored.t, "", []argument{signed(stored.ir)}
	}
	element := pick(strings.HasSuffix(name, "half"), o.Context.Half(), moved.scalar().ir)
	arguments = append(arguments, unsigned(o.unsigned(64)), pointerTo(o.one(pointer).ir, qualifiers, spell(element, true)...))
	if moved.kind == vector {
		name += strconv.Itoa(moved.ir.Len())
	}
	if isRounded {
		name += roundingSuffix(o.word())
	}
	return o.call(name, o.out.t.ir, arguments...)
}

// printf makes the call that Clang would, with C's promotions of scalars.
func (o *op) printf() llvm.Value {
	arguments := []llvm.Value{o.pointer(portable.Constant)}
	for o.hasMore() {
		switch x := o.of(boolean | number | address); {
		case x.t.kind == floating:
			arguments = append(arguments, o.ResizeReal(x.ir, o.Context.Double()))
		case x.t.kind&(integer|boolean) != 0 && x.t.bits < 32:
			arguments = append(arguments, o.Resize(x.ir, o.Context.Int(32), x.t.kind == integer))
		default:
			arguments = append(arguments, x.ir)
		}
	}
	result := o.Context.Int(32)
	printf := o.module.Declare("printf", llvm.FunctionType(result))
	require(printf.IsDeclaration() && printf.Name() == "printf", "the module has a printf of its own")
	return o.CallAs(signatureOf(result, arguments), printf, arguments...)
}
