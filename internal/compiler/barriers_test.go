package compiler_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"brood/internal/compiler"
	"brood/internal/compiler/golden"
	"brood/internal/contract/program"
)

// orderingInstruction matches arm64's barriers, and its accesses that are atomic updates, acquire or release.
var orderingInstruction = regexp.MustCompile(`(?m)^\t(dmb\t\w+|ld(?:ap?u?r|a?xr|add|clr|eor|set|[su]m)\w*|st(?:lu?r|l?xr)\w*|cas\w*|swp\w*)`)

// Under emulation on x86 a kernel that lacks one of these gives the right result.
func TestBarriersOfARM64ArePinned(t *testing.T) {
	t.Parallel()
	built := succeed(t, buildRequest("testdata/barriers/orders.cl"))
	var text strings.Builder
	for _, kernel := range built.Kernels {
		fmt.Fprintln(&text, kernel.Name)
		for _, features := range [][]string{{"neon"}, {"neon", "lse", "rcpc"}} {
			target := plainTarget
			target.Architecture, target.Features = program.ARM64, features
			job := program.Generate{Module: built.Module, Kernel: kernel.Name}
			tuned := barriersIn(t, target, job)
			job.Tier = program.Quick
			fmt.Fprintf(&text, "  %v tuned: %s\n  %[1]v quick: %[3]s\n", features, tuned, barriersIn(t, target, job))
		}
	}
	golden.Check(t, "testdata/barriers/arm64.golden", text.String())
}

// barriersIn lists each kind once, since the number of copies depends on the layout.
func barriersIn(t *testing.T, target program.Target, job program.Generate) string {
	folder := t.TempDir()
	if response := (compiler.Compiler{DumpFolder: folder}).Handle(program.Request{Target: target, Generate: &job}); response.Failure != program.NoFailure {
		t.Fatal(response.Log)
	}
	var kinds []string
	for _, match := range orderingInstruction.FindAllSubmatch(must(os.ReadFile(filepath.Join(folder, job.Kernel+".s"))), -1) {
		kinds = append(kinds, strings.ReplaceAll(string(match[1]), "\t", " "))
	}
	slices.Sort(kinds)
	return strings.Join(slices.Compact(kinds), ", ")
}
