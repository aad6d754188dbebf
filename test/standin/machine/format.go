package machine

import (
	"math"
	"math/big"

	"github.com/x448/float16"
)

// format is a floating-point type with the modifiers of one instruction. Values are worked on as
// float64, which holds every narrower one exactly.
type format struct {
	bits            uint
	flush, saturate bool
	// rounding is "rz", "rm" or "rp". Anything else rounds to the nearest.
	rounding string
}

func (f format) minNormal() float64 {
	switch f.bits {
	case 16:
		return 0x1p-14
	case 32:
		return 0x1p-126
	}
	return 0x1p-1022
}

func (f format) flushed(x float64) float64 {
	if f.flush && math.Abs(x) < f.minNormal() {
		return math.Copysign(0, x)
	}
	return x
}

func (f format) unpack(bits uint64) float64 {
	switch f.bits {
	case 32:
		return f.flushed(float64(math.Float32frombits(uint32(bits))))
	case 16:
		return f.flushed(float64(float16.Frombits(uint16(bits)).Float32()))
	}
	return f.flushed(math.Float64frombits(bits))
}

// pack rounds to the nearest value, and applies the modifiers.
func (f format) pack(x float64) uint64 {
	if f.saturate {
		if x = min(x, 1); !(x > 0) {
			x = 0
		}
	}
	bits := math.Float64bits(x)
	switch f.bits {
	case 32:
		bits = uint64(math.Float32bits(float32(x)))
	case 16:
		// Rounding to odd first keeps the second rounding right.
		narrow := math.Float32bits(float32(x))
		narrow = uint32(toOdd(uint64(narrow), (x-float64(float32(x)))*math.Copysign(1, x)))
		bits = uint64(float16.Fromfloat32(math.Float32frombits(narrow)).Bits())
	}
	if f.flush && f.unpack(bits) == 0 {
		bits &= 1 << (f.bits - 1)
	}
	return bits
}

// toOdd moves an inexact number whose last bit is clear towards its exact value, which is further
// from zero by excess.
func toOdd(bits uint64, excess float64) uint64 {
	switch {
	case bits&1 == 0 && excess > 0:
		return bits + 1
	case bits&1 == 0 && excess < 0:
		return bits - 1
	}
	return bits
}

func (f format) directed() bool {
	return f.rounding == "rz" || f.rounding == "rm" || f.rounding == "rp"
}

// round gives an exact value in the format, for any rounding. Near is the value as a float64, from
// which zeros take their sign.
func (f format) round(exact *big.Float, near float64) uint64 {
	if f.bits < 64 && exact.Sign() != 0 {
		var accuracy big.Accuracy
		near, accuracy = exact.Float64()
		near = math.Float64frombits(toOdd(math.Float64bits(near), -float64(accuracy)*float64(exact.Sign())))
	}
	plain := format{bits: f.bits}
	bits := plain.pack(near)
	// The excess is positive if the nearest value is further from zero than the exact one.
	excess := big.NewFloat(plain.unpack(bits)).Cmp(exact) * exact.Sign()
	away := f.rounding == "rp" && exact.Sign() > 0 || f.rounding == "rm" && exact.Sign() < 0
	switch {
	case !f.directed():
	case excess > 0 && !away:
		bits--
	case excess < 0 && away:
		bits++
	}
	return f.pack(plain.unpack(bits))
}

// exactly holds a number with so many digits that sums and products of float64 values lose none.
func exactly(x float64) *big.Float { return new(big.Float).SetPrec(4400).SetFloat64(x) }

func finite(values ...float64) bool {
	for _, x := range values {
		if math.IsInf(x, 0) || math.IsNaN(x) {
			return false
		}
	}
	return true
}

// fused is a*b+c with one rounding.
func (f format) fused(a, b, c float64) uint64 {
	near := math.FMA(a, b, c)
	switch {
	case f.directed() && finite(a, b, c):
		exact := exactly(a)
		if exact.Mul(exact, exactly(b)).Add(exact, exactly(c)); exact.Sign() == 0 && f.rounding == "rm" {
			near = -math.FMA(-a, b, -c)
		}
		return f.round(exact, near)
	case f.bits < 64:
		product := a * b // exact, as is the error of the sum below
		part := near - product
		excess := (product - (near - part)) + (c - part)
		near = math.Float64frombits(toOdd(math.Float64bits(near), excess*math.Copysign(1, near)))
	}
	return f.pack(near)
}

func (f format) quotient(a, b float64) uint64 {
	if !f.directed() || !finite(a, b) || b == 0 {
		return f.pack(a / b)
	}
	exact := exactly(a)
	return f.round(exact.Quo(exact, exactly(b)), a/b)
}

func (f format) root(a float64) uint64 {
	near := math.Sqrt(a)
	if !f.directed() || !finite(near) || math.FMA(near, near, -a) == 0 {
		return f.pack(near)
	}
	exact := exactly(a)
	return f.round(exact.Sqrt(exact), near)
}
