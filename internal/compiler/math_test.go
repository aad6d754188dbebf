package compiler_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"brood/internal/device/cpu"
)

// floatFunction is a built-in with the error that the specification allows it.
type floatFunction struct {
	expression string
	ulps       float64
	reference  func(x, y float64) float64
}

func unary(name string, ulps float64, reference func(float64) float64) floatFunction {
	return floatFunction{name + "(x)", ulps, func(x, _ float64) float64 { return reference(x) }}
}

// ownFunctions are in Brood's library, and run with and without fused multiply-add.
var ownFunctions = []floatFunction{
	unary("exp", 3, math.Exp), unary("exp2", 3, math.Exp2),
	unary("exp10", 3, func(x float64) float64 { return math.Pow(10, x) }),
	unary("log", 3, math.Log), unary("log2", 3, math.Log2), unary("log10", 3, math.Log10),
	unary("sin", 4, math.Sin), unary("cos", 4, math.Cos),
	{"cos((float3)(y,y,x)).z", 4, func(x, _ float64) float64 { return math.Cos(x) }},
}

var otherFunctions = []floatFunction{
	unary("sqrt", 0.5, math.Sqrt), unary("cbrt", 2, math.Cbrt), unary("tan", 5, math.Tan),
	unary("rsqrt", 2, func(x float64) float64 { return 1 / math.Sqrt(x) }),
	unary("expm1", 3, math.Expm1), unary("log1p", 2, math.Log1p),
	unary("asin", 4, math.Asin), unary("acos", 4, math.Acos), unary("atan", 5, math.Atan),
	unary("sinh", 4, math.Sinh), unary("cosh", 4, math.Cosh), unary("tanh", 5, math.Tanh),
	unary("asinh", 4, math.Asinh), unary("acosh", 4, math.Acosh), unary("atanh", 5, math.Atanh),
	unary("tgamma", 16, math.Gamma), unary("erf", 16, math.Erf), unary("erfc", 16, math.Erfc), unary("logb", 0, math.Logb),
	unary("round", 0, math.Round), unary("rint", 0, math.RoundToEven), unary("floor", 0, math.Floor),
	{"pow(x,y)", 16, math.Pow}, {"atan2(x,y)", 6, math.Atan2}, {"hypot(x,y)", 4, math.Hypot},
	{"fmod(x,y)", 0, math.Mod}, {"remainder(x,y)", 0, math.Remainder},
	{"remquo((float2)x,(float2)y,(private int2[1]){0}).y", 0, math.Remainder},
	{"pown(x,99999999)", 16, func(x, _ float64) float64 { return math.Pow(x, 99999999) }},
	{"ldexp(x,-20)", 0.5, func(x, _ float64) float64 { return math.Ldexp(x, -20) }},
	{"frexp(x,(private int[1]){0})", 0, func(x, _ float64) float64 { fraction, _ := math.Frexp(x); return fraction }},
}

func TestFloatAccuracy(t *testing.T) {
	inputs := floatInputs()
	for _, function := range slices.Concat(ownFunctions, otherFunctions) {
		t.Run(function.expression, func(t *testing.T) { checkAccuracy(t, cpu.Options{}, function, inputs) })
	}
	for _, function := range ownFunctions {
		t.Run("unfused "+function.expression, func(t *testing.T) { checkAccuracy(t, cpu.Options{Lanes: 4}, function, inputs) })
	}
}

// Go's functions are too inexact to judge the last bits of doubles, so this looks for gross faults.
func TestDoubleEdges(t *testing.T) {
	inputs := signedPairs([]float64{0, 1, 2, 0.5, 3, 40, 700.5, 1e10, 1e100, 1e-100, math.Inf(1), math.NaN()})
	for _, function := range slices.Concat(ownFunctions, otherFunctions) {
		t.Run(function.expression, func(t *testing.T) {
			t.Parallel()
			outputs := apply(t, cpu.Options{DefaultGroupCompiler: true}, "double", function.expression, inputs)
			for i := 0; i < len(inputs); i += 2 {
				got, want := outputs[i], function.reference(inputs[i], inputs[i+1])
				same := math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want)
				if near := math.Abs(got/want-1) < 1e-9; !same && !near {
					t.Fatalf("x = %g, y = %g: got %g, want %g", inputs[i], inputs[i+1], got, want)
				}
			}
		})
	}
}

// signedPairs pairs each value with each, in both signs.
func signedPairs[T float32 | float64](values []T) []T {
	var pairs []T
	for _, x := range values {
		for _, y := range values {
			pairs = append(pairs, x, y, x, -y, -x, y, -x, -y)
		}
	}
	return pairs
}

// floatInputs returns pairs: all of the special values, then values of every magnitude.
func floatInputs() []float32 {
	special := []float32{0, 1, 2, 0.5, 10, math.Pi, math.Pi / 2, math.MaxFloat32, math.SmallestNonzeroFloat32, 0x1p-126,
		float32(math.Inf(1)), float32(math.NaN())}
	inputs := signedPairs(special)
	random := rand.New(rand.NewPCG(1, 2))
	for len(inputs) < 1<<16 {
		span := math.Ldexp(1, random.IntN(10)-1)
		inputs = append(inputs, math.Float32frombits(random.Uint32()), math.Float32frombits(random.Uint32()),
			float32(span*(2*random.Float64()-1)), float32(random.NormFloat64()*8))
	}
	return inputs
}

// apply replaces the first of each pair by the value of an expression.
func apply[T float32 | float64](t *testing.T, options cpu.Options, typeName, expression string, pairs []T) []T {
	request := buildRequest("testdata/math.cl")
	request.Compile.Options = fmt.Sprintf(`-DT=%s -D "EXPRESSION=%s"`, typeName, strings.ReplaceAll(expression, "float", typeName))
	built := load(t, options, request)
	outputs := slices.Clone(pairs)
	built.run(t, &built.Kernels[0], uint64(len(pairs)/2), 16, outputs)
	return outputs
}

func checkAccuracy(t *testing.T, options cpu.Options, function floatFunction, inputs []float32) {
	t.Parallel()
	outputs := apply(t, options, "float", function.expression, inputs)
	for i := 0; i < len(inputs); i += 2 {
		x, y := inputs[i], inputs[i+1]
		want := function.reference(float64(x), float64(y))
		if distance := ulpsApart(outputs[i], want); distance > function.ulps {
			t.Fatalf("x = %x, y = %x: got %x, want %x, which is %.2f ulps away", x, y, outputs[i], want, distance)
		}
	}
}

func ulpsApart(got float32, want float64) float64 {
	rounded := float32(want)
	switch {
	case math.IsNaN(want) && math.IsNaN(float64(got)), math.Float32bits(got) == math.Float32bits(rounded):
		return 0
	case math.IsNaN(want), math.IsNaN(float64(got)), math.IsInf(want, 0), want == 0:
		return math.Inf(1)
	}
	_, exponent := math.Frexp(want)
	return math.Abs(float64(got)-want) / math.Ldexp(1, max(exponent-24, -149))
}
