package brood_test

import (
	"os/exec"
	"strings"
	"testing"

	"brood"
)

// SPIR-V's integers have no sign, so either is taken.
func TestSPIRVIsBuiltAndTakesIntegersOfEitherSign(t *testing.T) {
	producers := exec.Command("sh", "-c", "clang-15 -target spir64 -c -emit-llvm -o - -x cl - | llvm-spirv-15 -o - -")
	producers.Stdin = strings.NewReader("kernel void add(global uint *x, uint y) { x[get_global_id(0)] += y; }")
	device := must(brood.Open(brood.Options{}))
	defer device.Close()
	program := must(device.Build(t.Context(), string(must(producers.Output()))))
	x := must(brood.BufferOf(device, []uint32{1, 2}))
	if err := program.Run(t.Context(), "add", brood.Items(2), x, uint32(4e9)); err != nil {
		t.Fatal(err)
	}
	expectContents(t, x, 4e9+1, 4e9+2)
	expectError(t, program.Run(t.Context(), "add", brood.Items(2), must(brood.BufferOf(device, []float32{1, 2})), 1), "not float32")
}
