package compiler_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"brood/internal/contract/program"
	"brood/internal/device/cpu"
)

// realForms have a $ for each operand. None can give an infinity or a NaN from operands of moderate size.
var realForms = []string{
	"$ * $ + $", "$ - $ * $", "$ * $ - $", "$ * $ + $ * $", "$ + $ + $ + $", "$ * $ * $", "$ * a + $ * a", "$ + a - a", "0 - $", "$ * 0 + $",
	"$ / 3", "$ / scale", "$ / (fabs($) + 1)", "$ / scale + $ / scale", "mad($, $, $)", "fma($, $, $)", "mix($, $, (T)0.3f)",
	"sqrt(fabs($))", "1 / sqrt(fabs($) + 1)", "rsqrt(fabs($) + 1)", "exp(sin($))", "log(fabs($) + 1)", "pow(fabs($) + 1, cos($))",
	"atan2($, $)", "fmin($, $)", "$ < $ ? $ : $", "hypot($, $)", "dot((T4)($, $, $, $), (T4)(a, b, c, 1))", "native_sin((float)($))",
	"(uchar)(clamp((T)($), (T)-9, (T)9) * 99)", "(short)(clamp((T)($), (T)-9, (T)9) * 9999)", "lean($, $) + $",
}

func realExpression(random *rand.Rand, depth int) string {
	if depth == 0 {
		leaves := []string{"a", "b", "c", "a", "b", "scale", "(T)0.1f", "(T)1.7f", "(T)get_local_size(0)", "(T)get_local_size(1)", "(T)k"}
		return leaves[random.IntN(len(leaves))]
	}
	text := realForms[random.IntN(len(realForms))]
	for strings.Contains(text, "$") {
		text = strings.Replace(text, "$", "(T)("+realExpression(random, random.IntN(depth))+")", 1)
	}
	return text
}

func randomRealKernel(random *rand.Rand) string {
	text := `
static T lean(T x, T y) { return x * y; }
kernel void k(global const uint *in, global uint *out) {
	const int id = get_global_linear_id(), steps = in[0] % 8 + 20;
	const T scale = in[1] % 100 * 0.01f + 1;
	T a = (int)in[id] * 0x1p-30f, b = (int)in[id + 1] * 0x1p-31f, c = 0, sum = 0;
	int k = 3;
`
	for word := range wordsEach {
		forms := []string{"sum = %s;", "b = %s; sum = b + a;", "for (k = 0; k < 3; k++) sum += %s;", "for (k = 0; k < steps; k++) sum += in[id + k] * 1e-9f * (%s);"}
		text += fmt.Sprintf(forms[random.IntN(len(forms))], realExpression(random, 2))
		text += fmt.Sprintf("out[%d + %d * id + %d] = BITS(sum); b = clamp(b, (T)-4, (T)4), c = clamp(sum, (T)-4, (T)4), sum = 0;\n", sharedWords, wordsEach, word)
	}
	return text + "}"
}

// There is no oracle, since each way to round is right. But there must be only one.
func TestRandomKernelsGiveTheSameRealsInEachTier(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*randomKernels/10; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			random, widths := rand.New(rand.NewPCG(uint64(seed), 2)), widths()
			source, options := randomRealKernel(random), cpu.Options{Lanes: widths[random.IntN(len(widths))]}
			request := program.Request{Link: &program.Link{}, Compile: &program.Compile{Source: []byte(source), Options: "-cl-std=CL2.0 -w " +
				[]string{"-DT=float -DT4=float4 -DBITS=as_uint ", "-DT=double -DT4=double4 -DBITS(v)=as_uint2(v).x "}[seed%3/2] +
				[]string{"", "-cl-fast-relaxed-math", "-cl-mad-enable -cl-no-signed-zeros", "-cl-fast-relaxed-math"}[seed%4]}}
			defer func() {
				if t.Failed() {
					t.Log(request.Compile.Options, source)
				}
			}()
			promises := program.Generate{CommonRanges: true, Buffers: program.UsualBuffers}
			if random.IntN(2) == 0 {
				promises.LocalSize = evenRanges[random.IntN(len(evenRanges))].Local
			}
			want := outputs(t, options, request, program.Generate{Tier: program.Quick})
			for _, promises.Tier = range []program.Tier{program.Tuned, program.Lean} {
				expectOutputs(t, options, request, promises, want)
			}
		})
	}
}
