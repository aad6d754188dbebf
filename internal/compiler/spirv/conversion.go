package spirv

import (
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// numbers is one side of a conversion.
type numbers struct {
	kinds    kind
	isSigned bool
}

var (
	reals     = numbers{floating, true}
	signeds   = numbers{integer | boolean, true}
	unsigneds = numbers{integer | boolean, false}
)

var conversions = handlers{
	"ConvertFToU": convert(reals, unsigneds), "ConvertFToS": convert(reals, signeds),
	"ConvertUToF": convert(unsigneds, reals), "ConvertSToF": convert(signeds, reals),
	"UConvert": convert(unsigneds, unsigneds), "SConvert": convert(signeds, signeds), "FConvert": convert(reals, reals),
	"SatConvertSToU": convert(signeds, unsigneds), "SatConvertUToS": convert(unsigneds, signeds),

	"ConvertPtrToU": func(o *op) llvm.Value {
		require(o.out.t.kind == integer, "its result is no integer")
		return o.Cast(llvm.PtrToInt, o.one(address).ir, o.out.t.ir)
	},
	"ConvertUToPtr":    func(o *op) llvm.Value { return o.Cast(llvm.IntToPtr, o.unsigned(64), o.yields(address).ir) },
	"PtrCastToGeneric": castPointer, "GenericCastToPtr": castPointer, "PtrCastToCrossWorkgroupALTERA": castPointer, "CrossWorkgroupCastToPtrALTERA": castPointer,
	"GenericCastToPtrExplicit": func(o *op) llvm.Value {
		t := o.yields(pointer).ir
		name := map[int]string{portable.Private: "__to_private", portable.Global: "__to_global", portable.Local: "__to_local"}[t.AddressSpace()]
		require(name != "", "no generic pointer points there")
		return o.callSymbol(name, t, o.pointer(portable.Generic))
	},
	"Bitcast": bitcast,
}

var roundingModes = []string{"_rte", "_rtz", "_rtp", "_rtn"}

func roundingSuffix(mode uint32) string {
	require(int(mode) < len(roundingModes), "%d is no rounding mode", mode)
	return roundingModes[mode]
}

// convert leaves to the library all that LLVM's casts do not do.
func convert(from, to numbers) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		t := o.yields(to.kinds)
		x, suffix := o.alongside(t, from.kinds).ir, ""
		if to != reals && (o.is("SaturatedConversion") || strings.HasPrefix(o.Name, "Sat")) {
			suffix = "_sat"
		}
		if mode, isThere := o.decorations[o.Result].number("FPRoundingMode"); isThere && (from == reals || to == reals) {
			suffix += roundingSuffix(mode)
		}
		if suffix != "" {
			return o.call("convert_"+pick(to.isSigned, "", "u")+t.String()+suffix, t.ir, numeric(x, from.isSigned))
		}
		switch {
		case from == reals && to == reals:
			return o.ResizeReal(x, t.ir)
		case from == reals:
			return o.Cast(pick(to.isSigned, llvm.FPToSI, llvm.FPToUI), x, t.ir)
		case to == reals:
			return o.Cast(pick(from.isSigned, llvm.SIToFP, llvm.UIToFP), x, t.ir)
		default:
			return o.Resize(x, t.ir, from.isSigned)
		}
	}
}

func pick[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

// inSpace keeps null as it is, which LLVM does not take for granted.
func (r *reader) inSpace(pointer llvm.Value, space int) llvm.Value {
	if pointer == pointer.Type().Zero() {
		return r.Context.Pointer(space).Zero()
	}
	return r.Cast(llvm.AddrSpaceCast, pointer, r.Context.Pointer(space))
}

func castPointer(o *op) llvm.Value {
	source := o.one(address)
	o.out.access = source.access
	return o.inSpace(source.ir, o.yields(address).ir.AddressSpace())
}

func bitcast(o *op) llvm.Value {
	peek := *o
	t, source := o.yields(boolean|number|address), peek.of(boolean|number|address)
	if t.kind&address != 0 && source.t.kind&address != 0 {
		return castPointer(o)
	}
	x, layout, word := o.value().ir, o.module.Layout(), o.Context.Int(64)
	require(layout.Bits(t.ir) == layout.Bits(x.Type()), "%s and %s differ in size", source.t, t)
	switch {
	case t.kind&address != 0:
		return o.Cast(llvm.IntToPtr, o.Cast(llvm.BitCast, x, word), t.ir)
	case source.t.kind&address != 0:
		x = o.Cast(llvm.PtrToInt, x, word)
	}
	return o.Cast(llvm.BitCast, x, t.ir)
}
