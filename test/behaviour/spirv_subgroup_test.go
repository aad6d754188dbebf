package behaviour

import (
	"path/filepath"
	"testing"
)

func TestSubGroupsBitsAndDotsFromSPIRV(t *testing.T) {
	needProducers(t)
	const options = "-cl-std=CL2.0 -Dcl_intel_subgroups -include " + compilerTests + "/../frontend/include/intel_subgroups.h"
	for file, expect := range map[string]func(*rig, string){
		"run/bits_and_dots.cl":            (*rig).expectChecksToPass,
		"expected/sub_group_functions.cl": func(r *rig, kernel string) { r.expectAllItemsRight(kernel, line(100, 56)) },
	} {
		r := newEmptyRig(t, plainCPU(t))
		r.buildIL(r.translate(filepath.Join(compilerTests, file), options, "O0"), nil)
		for _, kernel := range must(r.program.Kernels()) {
			expect(r, kernel.Name)
		}
	}
}
