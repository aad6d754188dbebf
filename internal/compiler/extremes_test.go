package compiler_test

import (
	"fmt"
	"strings"
	"testing"

	"brood/internal/contract/program"
)

func lanesOf(t *testing.T, body string) int {
	source := "kernel void k(global uint *a, int n) { uint s = get_global_id(0);" + body + "a[get_global_id(0)] = s; }"
	module := succeed(t, program.Request{Compile: &program.Compile{Source: []byte(source)}, Link: &program.Link{}}).Module
	return decide(t, plainTarget, program.Generate{Module: module, Kernel: "k", CommonRanges: true})[0].Lanes
}

func TestANestOfLoopsTooDeepToCountStillGetsALayout(t *testing.T) {
	var nest strings.Builder
	for depth := range 260 {
		fmt.Fprintf(&nest, "for (int i%[1]d = 0; i%[1]d < n; i%[1]d++)\n", depth)
	}
	if lanes := lanesOf(t, nest.String()+"s = s * 3 + 1;"); lanes < 1 {
		t.Errorf("there are %d lanes", lanes)
	}
}

func TestLargePrivateArraysKeepAGangNarrow(t *testing.T) {
	const chain = "uint t[%d]; for (int i = 0; i < n; i++) t[i] = s = s * s + 1; s = t[n / 2];"
	if small, large := lanesOf(t, fmt.Sprintf(chain, 64)), lanesOf(t, fmt.Sprintf(chain, 1<<20)); small <= plainTarget.Lanes || large > plainTarget.Lanes {
		t.Errorf("a small array gets %d lanes, and a large one %d", small, large)
	}
}

func TestHeavyItemsGetAGangOnlyIfItIsMuchFaster(t *testing.T) {
	const scattered = "s += a[a[get_global_id(0) + i + j + k] ^ i] * a[a[get_global_id(0) + k] ^ j];"
	const loops = "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < n; k++) "
	for body, wantsGang := range map[string]bool{"int j = n, k = n; for (int i = 0; i < n; i++) " + scattered: true, loops + scattered: false, loops + "s = s * s + k;": true} {
		if lanes := lanesOf(t, body); lanes > 1 != wantsGang {
			t.Errorf("%s gets %d lanes", body, lanes)
		}
	}
}
