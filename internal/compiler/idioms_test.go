package compiler_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"brood/internal/contract/program"
)

// Results are the same whichever way the lanes go, so only these notes show that a quick way is kept.
func TestCommonIdiomsGetTheirQuickWays(t *testing.T) {
	for name, test := range map[string]struct{ body, wanted, unwanted string }{
		"a counter in the middle of an index": {
			body:   "int sum = 0; for (int k = 0; k < n; k++) sum += in[i + k + n]; out[i] = sum;",
			wanted: "vector load", unwanted: "tested as it runs",
		},
		"an index that passes through floats": {
			body:   "out[i] = in[(int)fmax(floor(2 * (i + 0.25f * n)), 0)];",
			wanted: "lanes are 8 bytes apart (tested as it runs", unwanted: "gather",
		},
		"a loop of gathers with a rare call that the lanes share": {
			body: `int sum = 0, end = in[i + 1];
				for (int k = in[i]; k < end; k++)
					if (sum += in[in[k]], __builtin_expect(sum == n, 0))
						write_pipe(p, &sum);
				out[i] = sum;`,
			wanted: "gather", unwanted: "one lane after another",
		},
		"a search with a private stack": {
			body: `int stack[32], top = 0, found = 0;
				stack[top++] = i;
				while (top > 0) {
					int node = stack[--top];
					if (in[node] < n)
						continue;
					found++;
					stack[top++] = 2 * node;
					stack[top++] = 2 * node + 1;
				}
				out[i] = found;`,
			wanted: "one lane after another",
		},
	} {
		t.Run(name, func(t *testing.T) {
			source := "kernel void k(global const int *in, global int *out, int n, write_only pipe int p) { int i = get_global_id(0);\n" + test.body + "}"
			module := succeed(t, program.Request{Compile: &program.Compile{Source: []byte(source), Options: "-cl-std=CL2.0"}, Link: &program.Link{}, Explain: &program.Explain{}}).Module
			notes := succeed(t, program.Request{Generate: &program.Generate{Module: module, Kernel: "k"}, Explain: &program.Explain{}, Passes: program.Passes{Off: []string{inVectors}}}).Explanation.Bodies[0].Notes
			says := func(text string) bool {
				return slices.ContainsFunc(notes, func(note program.Note) bool { return strings.Contains(note.Text, text) })
			}
			if !says(test.wanted) || test.unwanted != "" && says(test.unwanted) {
				t.Errorf("the notes are %+v", notes)
			}
		})
	}
}

func TestMicrocodedGathersServeOnlyMasksAndLongs(t *testing.T) {
	for _, test := range []struct {
		element, guard            string
		isMicrocoded, wantsGather bool
	}{{"int", "1", false, true}, {"int", "1", true, false}, {"int", "at > 0", true, true}, {"long", "1", true, true}} {
		source := fmt.Sprintf("kernel void k(global %s *p) { size_t i = get_global_id(0); int at = p[i]; if (%s) p[i] = p[at]; }", test.element, test.guard)
		built := succeed(t, program.Request{Compile: &program.Compile{Source: []byte(source)}, Link: &program.Link{}})
		target := plainTarget
		target.Lanes, target.Features, target.MicrocodedGathers = 16, []string{"avx512f", "avx512vl", "avx512bw", "avx512dq"}, test.isMicrocoded
		if code, _ := optimisedCode(t, built, target, "k"); strings.Contains(code, "llvm.masked.gather") != test.wantsGather {
			t.Errorf("%+v gives:\n%s", test, code)
		}
	}
}

func TestUnsignedIndicesGetTheCodeOfSignedOnes(t *testing.T) {
	for name, test := range map[string]struct {
		body, wanted string
		needs        program.BufferPromises
	}{
		"a column":         {"float s = 0; for (I k = 0; k < n; k++) s += in[k * n + i]; out[i] = s;", "vector load: lanes are 4 bytes apart\n", program.SmallBuffers},
		"a row":            {"float s = 0; for (I k = 0; k < n; k++) s += in[i * n + k]; out[i] = s;", "with the fields beside it", program.SmallBuffers},
		"a recurrence":     {"for (I k = 1; k < n; k++) out[i * n + k] = in[i * n + k] + out[i * n + k - 1] / 2;", "store lane by lane, with the fields", program.UsualBuffers},
		"a chunk":          {"float s = 0; for (I k = i * n; k < (i + 1) * n; k++) s += in[k]; out[i] = s;", "with the fields beside it", program.SmallBuffers},
		"fields":           {"out[3 * i] = in[3 * i + 2]; out[3 * i + 1] = in[3 * i + 1]; out[3 * i + 2] = in[3 * i];", "vector store", program.UsualBuffers},
		"the rows around":  {"for (I k = 0; k < n; k++) out[i * n + k] = in[i * n + k - n] + in[i * n + k + n];", "1 lanes", program.SeparateBuffers},
		"a row backwards":  {"for (I k = 0; k < n; k++) out[i * n + k] = in[i * n + n - 1 - k];", "1 lanes", program.SeparateBuffers},
		"a row that moves": {"for (I k = 0; k + 1 < n; k++) out[i * n + k] = out[i * n + k + 1];", "1 lanes", 0},
	} {
		for _, index := range []string{"int", "uint"} {
			t.Run(name+" by "+index, func(t *testing.T) {
				source := "kernel void k(global const float *in, global float *out, I n) { I i = get_global_id(0);\n" + test.body + "}"
				module := succeed(t, program.Request{Compile: &program.Compile{Source: []byte(source), Options: "-DI=" + index}, Link: &program.Link{}, Explain: &program.Explain{}}).Module
				target := plainTarget
				target.Lanes = 16
				job := program.Generate{Module: module, Kernel: "k", CommonRanges: true, Buffers: program.UsualBuffers}
				response := succeed(t, program.Request{Target: target, Generate: &job, Explain: &program.Explain{}})
				text := fmt.Sprintln(response.Reports[0].Lanes, "lanes")
				for _, note := range response.Explanation.Bodies[0].Notes {
					text += note.Text + "\n"
				}
				want := test.needs
				if index == "int" {
					want &^= program.SmallBuffers
				}
				if needs := response.Reports[0].Needs; !strings.Contains(text, test.wanted) || needs != want {
					t.Errorf("the code needs the promises %b, not %b, and has %s", needs, want, text)
				}
			})
		}
	}
}
