package compiler_test

import (
	"strings"
	"testing"

	"brood/internal/contract/checking"
	"brood/internal/contract/program"
)

func TestOnlyCheckedCodeHasChecksAndItIgnoresRequestsToUnroll(t *testing.T) {
	const source = `kernel void k(global int *a, int step) {
    #pragma unroll
    for (int i = 0; i < 64; i++)
        a[i * step + get_global_id(0)] = i;
}`
	for _, level := range []checking.Level{checking.Off, checking.Bounds, checking.Full} {
		target := plainTarget
		target.Check = level
		built := succeed(t, program.Request{Target: target, Compile: &program.Compile{Source: []byte(source)}, Link: &program.Link{}})
		code, _ := optimisedCode(t, built, target, "k")
		if strings.Contains(code, "brood_check") != (level != checking.Off) {
			t.Errorf("at level %d the code is:\n%s", level, code)
		}
		if reports := strings.Count(code, "@brood_check_report("); reports >= 64 {
			t.Errorf("at level %d one access has %d reports", level, reports)
		}
	}
}
