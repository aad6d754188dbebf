package program

import "slices"

// The architectures of CPUs.
const (
	X86   = "x86-64"
	ARM64 = "arm64"
)

// HasFMA reports whether a CPU has a fused multiply-add.
func (t Target) HasFMA() bool { return t.Architecture == ARM64 || slices.Contains(t.Features, "fma") }

// ConvertsHalves reports whether a CPU has instructions between halves and floats.
func (t Target) ConvertsHalves() bool {
	return t.Architecture == ARM64 || slices.Contains(t.Features, "f16c")
}
