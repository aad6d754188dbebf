package simd

import (
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// vectorForm says how to call an intrinsic on vectors.
type vectorForm struct {
	// overloads lists the types in its name: arguments by index, or the result.
	overloads []int
	// immediate is set when the last argument is a constant that stays scalar.
	immediate bool
}

const result = -1

var vectorForms = func() map[string]vectorForm {
	forms := map[string]vectorForm{}
	add := func(form vectorForm, names string) {
		for name := range strings.FieldsSeq(names) {
			forms["llvm."+name] = form
		}
	}
	add(vectorForm{overloads: []int{0}}, `sqrt fabs fma fmuladd copysign canonicalize
		minnum maxnum minimum maximum minimumnum maximumnum floor ceil trunc rint nearbyint round roundeven
		smin smax umin umax sadd.sat ssub.sat uadd.sat usub.sat ctpop bswap bitreverse fshl fshr`)
	add(vectorForm{overloads: []int{0}, immediate: true}, "abs ctlz cttz is.fpclass")
	add(vectorForm{overloads: []int{result, 0}}, "fptosi.sat fptoui.sat scmp ucmp")
	add(vectorForm{overloads: []int{0, 1}}, "ldexp")
	return forms
}()

func (w *widener) call(call llvm.Value) []llvm.Value {
	name, arguments := call.IntrinsicName(), call.Arguments()
	switch {
	case call.CalleeName() == shape.GangRank:
		return []llvm.Value{w.rank()}
	case name == prefetchIntrinsic:
		w.prefetch(call)
		return nil
	case name == "llvm.expect":
		return w.parts(arguments[0])
	case strings.HasSuffix(name, ".with.overflow") && arguments[0].Type().Len() == 0:
		pair := w.IntrinsicOn(name, w.vector(arguments[0]), w.vector(arguments[1]))
		return []llvm.Value{w.Extract(pair, 0), w.Extract(pair, 1)}
	}
	form, ok := vectorForms[name]
	if !ok {
		return w.eachLane(call)
	}
	var immediates []llvm.Value
	if form.immediate {
		arguments, immediates = arguments[:len(arguments)-1], arguments[len(arguments)-1:]
	}
	return w.eachPart(call, arguments, func(x []llvm.Value, resultType llvm.Type) llvm.Value {
		var types []llvm.Type
		for _, index := range form.overloads {
			if index == result {
				types = append(types, resultType)
			} else {
				types = append(types, x[index].Type())
			}
		}
		value := w.Intrinsic(name, types, append(x, immediates...)...)
		value.CopyFastMath(call)
		return value
	})
}
