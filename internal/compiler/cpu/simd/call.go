package simd

import (
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

func (w *widener) call(call llvm.Value) []llvm.Value {
	name, arguments := call.IntrinsicName(), call.Arguments()
	switch {
	case w.Shapes.SharedArguments(call) > 0:
		w.callForGang(call)
		return nil
	case !model.HasVectorForm(call):
		return w.eachLane(call)
	case call.CalleeName() == shape.GangRank:
		return []llvm.Value{w.rank()}
	case name == prefetchIntrinsic:
		w.prefetch(call)
		return nil
	case name == "llvm.expect":
		return w.parts(arguments[0])
	case strings.HasSuffix(name, ".with.overflow"):
		pair := w.IntrinsicOn(name, w.vector(arguments[0]), w.vector(arguments[1]))
		return []llvm.Value{w.Extract(pair, 0), w.Extract(pair, 1)}
	}
	var immediates []llvm.Value
	if model.VectorForms[name].HasImmediate {
		arguments, immediates = arguments[:len(arguments)-1], arguments[len(arguments)-1:]
	}
	return w.eachPart(call, arguments, func(x []llvm.Value, resultType llvm.Type) llvm.Value {
		return w.intrinsic(call, append(x, immediates...), resultType)
	})
}

func (w *widener) intrinsic(call llvm.Value, x []llvm.Value, result llvm.Type) llvm.Value {
	var types []llvm.Type
	for _, index := range model.VectorForms[call.IntrinsicName()].Overloads {
		if index == model.Result {
			types = append(types, result)
		} else {
			types = append(types, x[index].Type())
		}
	}
	value := w.Intrinsic(call.IntrinsicName(), types, x...)
	value.CopyFastMath(call)
	return value
}

// callForGang calls the form of a function that attribute.SharedArguments describes.
func (w *widener) callForGang(call llvm.Value) {
	arguments, shared := call.Arguments(), w.Shapes.SharedArguments(call)
	var types []llvm.Type
	for i, argument := range arguments {
		if i < shared {
			arguments[i] = w.scalar(argument)
		} else {
			arguments[i] = w.spill(w.vector(argument)).memory
		}
		types = append(types, arguments[i].Type())
	}
	mask := w.Resize(w.bits(w.mask), w.Context.Int(64), false)
	signature := llvm.FunctionType(w.Context.Void(), append(types, mask.Type())...)
	w.Call(call.Callee().Module().Declare(call.CalleeName()+attribute.GangSuffix, signature), append(arguments, mask)...)
}

const prefetchIntrinsic = "llvm.prefetch"

// Prefetch asks for the line at an address, which need not be valid, in all caches.
func Prefetch(b llvm.Builder, address llvm.Value) {
	const forReading, nearest, data = 0, 3, 1
	b.Intrinsic(prefetchIntrinsic, []llvm.Type{address.Type()}, address, b.Int32(forReading), b.Int32(nearest), b.Int32(data))
}

// prefetch asks for each line of the lanes once, if they are near each other. Idle lanes do no harm.
func (w *widener) prefetch(call llvm.Value) {
	lineBytes := w.Model.LineBytes
	form := w.Shapes.Of(call.Operand(0))
	step := max(form.Stride, -form.Stride)
	if form.Varying || step > lineBytes {
		w.eachLane(call)
		return
	}
	for lane := int64(0); lane < int64(w.Lanes); lane += lineBytes / max(step, 1) {
		Prefetch(w.Builder, w.Advance(w.first(call.Operand(0)), w.Int64(lane*form.Stride)))
	}
}
