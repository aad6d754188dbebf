// Package program describes programs and kernels in plain data that the compiler, the core and
// the devices all share.
package program

import (
	"reflect"

	"brood/internal/contract/checking"
	"brood/internal/contract/imaging"
)

// Target tells the compiler what a device wants. It is part of every cache key.
type Target struct {
	// Architecture selects the compiler's target, such as "x86-64".
	Architecture string
	// Features are the instruction set extensions that code may use, by LLVM's names ("avx2").
	Features []string
	// Language lists the OpenCL C extensions and optional features that the device supports.
	Language []string
	// Lanes is how many 32-bit values one vector register holds.
	Lanes int
	// MicrocodedGathers guides the choice of instructions. The code runs without it too.
	MicrocodedGathers bool `cbor:",omitempty"`
	// DefaultGroupCompiler turns the target's own work-group compiler off.
	DefaultGroupCompiler bool
	// CapturesByPointer makes block kernels take a global pointer to their captures, not the values.
	CapturesByPointer bool
	// Check is what the code checks. Only a CPU has checks.
	Check checking.Level `cbor:",omitempty"`
	// Runtime changes whenever the device's runtime could no longer run code generated earlier.
	// It keeps stale code in stored binaries, and the compiler of another build, from being used.
	Runtime string
}

// Kernel is what the host must know to describe and launch a kernel.
type Kernel struct {
	Name       string
	Parameters []Parameter
	// ArgumentBytes is the size of the argument block, which holds each argument and each port at its Offset.
	ArgumentBytes uint64
	// LocalBytes is the size of the local variables that the kernel can reach.
	LocalBytes uint64
	// PrivateBytes estimates the private memory of one work-item.
	PrivateBytes uint64
	// RequiredLocalSize is zero unless the source has reqd_work_group_size.
	RequiredLocalSize [3]uint64
	// RequiredSubGroupSize is zero unless the source has intel_reqd_sub_group_size.
	RequiredSubGroupSize uint64
	// RequiredSubGroups is zero unless SPIR-V fixes how many a work-group has.
	RequiredSubGroups uint64
	// UniformGroups is set when the local size must divide the global size.
	UniformGroups bool
	// Attributes is the text of CL_KERNEL_ATTRIBUTES.
	Attributes string
	// Enqueues is set when the kernel can launch children.
	Enqueues bool
	// OnlyRead lists in order the indexes of the global buffers that the kernel is sure not to write.
	OnlyRead []int
	Wiring
	Outline
}

// Outline is a rough look at a kernel before it is optimised. It only steers the choice of which code to make first.
type Outline struct {
	// MentionsGroups is set when the kernel calls a built-in about work-groups.
	MentionsGroups bool
	HasLoops       bool
	// Instructions counts a function once for each call of it.
	Instructions uint32
}

// ParameterKind says what a host passes for a parameter.
type ParameterKind uint8

// The kinds of parameter.
const (
	Value ParameterKind = iota
	GlobalBuffer
	ConstantBuffer
	LocalBuffer
	Pipe
	DeviceQueue
	Sampler
	Image
)

// Access is the access qualifier of a pipe or an image.
type Access uint8

// The access qualifiers.
const (
	NoAccess Access = iota
	ReadOnly
	WriteOnly
	ReadWrite
)

// Parameter is one parameter of a kernel.
type Parameter struct {
	Name     string
	TypeName string
	Kind     ParameterKind
	Access   Access

	Const, Restrict, Volatile bool

	// Offset and Size place the argument in the argument block. All kinds but Value take 8 bytes.
	Offset, Size uint64
	// PacketSize is the size of a pipe's packet type, or zero if the kernel never touches a packet.
	PacketSize uint64
	// Element ends in the type of the value, of what is pointed to, of a packet, or of an image's colours. It is empty if
	// TypeName is a scalar's keyword, if the type has no layout, and in binaries of the first release.
	Element []Type
	// Geometry is that of an image.
	Geometry imaging.Geometry
}

// Matches reports whether two parameters are declared alike. Only one need know its element's layout.
func (p Parameter) Matches(other Parameter) bool {
	p.Element, other.Element = nil, nil
	return reflect.DeepEqual(p, other)
}

// GroupReport says how the work-group code of a kernel or block was made.
type GroupReport struct {
	Kernel string
	// Lanes is how many work-items run at once.
	Lanes int
	// Regions counts the stretches of code between barriers and yield points.
	Regions int
	// Waits is set when the kernel has a loop that gives way.
	Waits bool
	// IsSpecialised is set when the code serves only one local size.
	IsSpecialised bool
	// Needs has those of Generate.Buffers that a launch must keep to get this code.
	Needs BufferPromises
	// IgnoresGroups is set when the kernel cannot tell how its range is cut, so that a local size is no promise worth making.
	IgnoresGroups bool
	// HasLongLoops is set for a loop of unknown length or of very many iterations. Only quick code tells, and lean code without CommonRanges.
	HasLongLoops bool
	// RunsItemByItem is set for quick code that other code can replace between any two work-items.
	RunsItemByItem bool
	// Fallback is why the target's own work-group compiler was not used, if it was not.
	Fallback string
}
