package compiler_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"brood/internal/compiler/builtin"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/cpu/workgroup"
	"brood/internal/compiler/golden"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/pipeline"
	"brood/internal/compiler/portable"
	"brood/internal/contract/imaging"
	"brood/internal/contract/program"
)

var decidedSources = []string{
	"testdata/groups/*.cl", "testdata/expected/*.cl", "../../examples/*.cl", "../../bench/workloads/bounds/*.cl",
	"../../bench/workloads/kernels/*.cl", "../../bench/workloads/pipes/*.cl", "../../bench/workloads/images/*.cl",
	"../../test/gpu-check/benchmark/kernels/*.cl",
}

// Results are the same whatever the back end decides, so only these files show that it has changed its mind.
// Nothing runs, so any processor can check all instruction sets.
func TestDecisionsArePinned(t *testing.T) {
	for _, set := range model.All {
		t.Run(set.Name, func(t *testing.T) {
			t.Parallel()
			target := plainTarget
			if target.Architecture, target.Lanes = set.Architecture, set.Lanes; set.Lanes > 4 {
				target.Features = []string{"fma"}
			}
			var text strings.Builder
			for _, pattern := range decidedSources {
				for _, path := range cases(t, pattern) {
					request := buildRequest(path)
					request.Explain = &program.Explain{}
					built := succeed(t, request)
					for _, kernel := range built.Kernels {
						text.WriteString(decisionsOn(t, target, filepath.Base(path), built.Module, kernel))
					}
				}
			}
			golden.Check(t, "testdata/decisions/"+set.Name+".golden", text.String())
		})
	}
}

var decidedModes = map[program.ParameterKind]uint32{
	program.Image: imaging.Format{Order: imaging.RGBA, Type: imaging.UNorm8}.Word(), program.Sampler: uint32(imaging.Linear | imaging.ClampToEdge),
}

// decisionsOn describes the generic variant of a kernel and its blocks, and the layout for groups of 4 by 4.
func decisionsOn(t *testing.T, target program.Target, file string, module []byte, kernel program.Kernel) (text string) {
	job := program.Generate{Module: module, Kernel: kernel.Name}
	for _, parameter := range kernel.Parameters {
		job.ImageModes = append(job.ImageModes, decidedModes[parameter.Kind])
	}
	for _, body := range decide(t, target, job) {
		text += fmt.Sprintf("%s %s: %s\n", file, body.Name, layoutOf(body))
		var lines []string
		for _, note := range body.Notes {
			if kind, _, _ := strings.Cut(note.Text, ":"); note.Kind != program.UniformBranch && note.Kind != program.UniformLoop && note.Kind != program.DivergentBranch {
				lines = append(lines, fmt.Sprintf("  %d: %s\n", note.Line, kind))
			}
		}
		text += strings.Join(slices.Compact(lines), "")
	}
	if kernel.RequiredLocalSize[0] == 0 && !kernel.Enqueues {
		job.CommonRanges, job.LocalSize = true, [3]uint64{4, 4, 1}
		small := decide(t, target, job)
		text += fmt.Sprintf("  in groups of 4 by 4: %s\n", layoutOf(small[0]))
	}
	return text
}

func layoutOf(body program.Body) string {
	if body.Flat {
		return fmt.Sprint(body.Lanes, " lanes across rows")
	}
	return fmt.Sprint(body.Lanes, " lanes along ", body.Dimension)
}

// decide runs a kernel's passes as far as the work-group hook.
func decide(t *testing.T, target program.Target, job program.Generate) (bodies []program.Body) {
	context := llvm.NewContext()
	defer context.Dispose()
	passes := must(pipeline.TargetFor(target.Architecture))
	unit := pipeline.Unit{
		Module: must(portable.Parse(context, job.Module)), Kernel: job.Kernel, CommonRanges: job.CommonRanges, LocalSize: job.LocalSize, ImageModes: job.ImageModes,
		Target: target, Architecture: passes.Architecture, Machine: must(passes.Architecture.NewMachine(nil)),
		Library: must(builtin.Open(passes.Architecture)), Explainer: &workgroup.Explainer{}, Runner: &pass.Runner{},
	}
	defer unit.Machine.Dispose()
	golden.Must(t, unit.Run(passes.Kernel[:passes.Kernel.Index("work-groups")+1]))
	for _, report := range unit.Reports {
		body := unit.Explainer.Body(report.Kernel)
		body.Name, body.Lanes = report.Kernel, report.Lanes
		bodies = append(bodies, body)
	}
	return bodies
}
