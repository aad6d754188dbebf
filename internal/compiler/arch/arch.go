// Package arch holds the facts about each architecture that both the passes and the preparation of
// the built-in library need.
package arch

import (
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/contract/program"
	"brood/internal/contract/ptx"
)

// Architecture is a family of processors.
type Architecture struct {
	// Name is a target's Architecture.
	Name string
	// Triple and CPU are LLVM's names for the family and its most basic member.
	Triple, CPU string
	// Spaces maps the address spaces of a portable module to the architecture's, and LibclcSpaces
	// those of libclc's build for NVPTX.
	Spaces, LibclcSpaces []uint32
	// LibraryFolder is the part of the built-in library that is this architecture's own.
	LibraryFolder string
}

// The CPUs lay out OpenCL C's types alike, so one prepared library serves both.
var (
	X86   = flat(program.X86, "x86_64-unknown-linux-gnu", "x86-64")
	ARM64 = flat(program.ARM64, "aarch64-unknown-linux-gnu", "generic")
)

// flat is a CPU, which has one address space.
func flat(name, triple, cpu string) Architecture {
	return Architecture{
		Name: name, Triple: triple, CPU: cpu,
		Spaces: []uint32{0, 0, 0, 0, 0}, LibclcSpaces: []uint32{0, 0, 0, 0, 0, 0},
		LibraryFolder: "cpu",
	}
}

// NVPTX is NVIDIA's GPUs from Volta on, the first whose threads can wait for others of their warp.
// Constant memory is global memory there, and local and private pointers are generic ones.
var NVPTX = Architecture{
	Name: ptx.Architecture, Triple: "nvptx64-nvidia-cuda", CPU: "sm_70",
	Spaces: []uint32{0, 1, 1, 0, 0}, LibclcSpaces: []uint32{0, 1, 0, 0, 1, 0},
	LibraryFolder: "nvptx",
}

// Libraries has an architecture for each build of the built-in library.
var Libraries = []Architecture{X86, NVPTX}

// NewMachine returns a code generator that may use the named extensions.
func (a Architecture) NewMachine(features []string) (llvm.TargetMachine, error) {
	return llvm.NewTargetMachine(a.Triple, a.CPU, FeatureList(features))
}

// FeatureList spells extensions as LLVM wants them.
func FeatureList(features []string) string {
	if len(features) == 0 {
		return ""
	}
	return "+" + strings.Join(features, ",+")
}
