// Package feature is the one table of OpenCL C extensions and optional features. Device queries
// and the compiler's front end both read it, so that what is advertised is what compiles.
package feature

import (
	"regexp"
	"slices"
)

// Kind tells an extension from an optional feature of OpenCL C 3.0.
type Kind uint8

// The kinds of feature.
const (
	Extension Kind = iota
	Optional
)

// Version is the version of an extension, a feature or the language.
type Version struct{ Major, Minor, Patch int }

// Feature is one row of the table. Its name is also the macro that the source can test.
type Feature struct {
	Name    string
	Kind    Kind
	Version Version
}

// The names on which other device queries depend.
const (
	FP16                  = "cl_khr_fp16"
	FP64                  = "__opencl_c_fp64"
	Int64                 = "__opencl_c_int64"
	GenericAddressSpace   = "__opencl_c_generic_address_space"
	ProgramScopeVariables = "__opencl_c_program_scope_global_variables"
	AtomicOrderAcqRel     = "__opencl_c_atomic_order_acq_rel"
	AtomicOrderSeqCst     = "__opencl_c_atomic_order_seq_cst"
	AtomicScopeDevice     = "__opencl_c_atomic_scope_device"
	AtomicScopeAllDevices = "__opencl_c_atomic_scope_all_devices"
	DeviceEnqueue         = "__opencl_c_device_enqueue"
	Pipes                 = "__opencl_c_pipes"
	WorkGroupCollectives  = "__opencl_c_work_group_collective_functions"
	SubGroups             = "__opencl_c_subgroups"
	ImagesFromBuffers     = "cl_khr_image2d_from_buffer"
	FloatAtomics          = "cl_ext_float_atomics"
	Channels              = "cl_intel_channels"
)

var table = []Feature{
	{"cl_khr_byte_addressable_store", Extension, Version{1, 0, 0}},
	{FP16, Extension, Version{1, 0, 0}},
	{"cl_khr_fp64", Extension, Version{1, 0, 0}},
	{"cl_khr_global_int32_base_atomics", Extension, Version{1, 0, 0}},
	{"cl_khr_global_int32_extended_atomics", Extension, Version{1, 0, 0}},
	{"cl_khr_local_int32_base_atomics", Extension, Version{1, 0, 0}},
	{"cl_khr_local_int32_extended_atomics", Extension, Version{1, 0, 0}},
	{"cl_khr_int64_base_atomics", Extension, Version{1, 0, 0}},
	{"cl_khr_int64_extended_atomics", Extension, Version{1, 0, 0}},
	{"cl_khr_subgroups", Extension, Version{1, 0, 0}},
	{"cl_khr_subgroup_ballot", Extension, Version{1, 0, 0}},
	{"cl_khr_subgroup_shuffle", Extension, Version{1, 0, 0}},
	{"cl_khr_subgroup_shuffle_relative", Extension, Version{1, 0, 0}},
	{"cl_khr_subgroup_extended_types", Extension, Version{1, 0, 0}},
	{"cl_khr_subgroup_rotate", Extension, Version{1, 0, 0}},
	{"cl_khr_subgroup_non_uniform_vote", Extension, Version{1, 0, 0}},
	{"cl_khr_subgroup_non_uniform_arithmetic", Extension, Version{1, 0, 0}},
	{"cl_khr_subgroup_clustered_reduce", Extension, Version{1, 0, 0}},
	{UniformArithmetic, Extension, Version{1, 0, 0}},
	{"cl_khr_extended_bit_ops", Extension, Version{1, 0, 0}},
	{"cl_khr_kernel_clock", Extension, Version{1, 0, 0}},
	{"cl_khr_integer_dot_product", Extension, Version{2, 0, 0}},
	{"cl_khr_3d_image_writes", Extension, Version{1, 0, 0}},
	{"cl_khr_depth_images", Extension, Version{1, 0, 0}},
	{"cl_khr_srgb_image_writes", Extension, Version{1, 0, 0}},
	{ImagesFromBuffers, Extension, Version{1, 0, 0}},
	{FloatAtomics, Extension, Version{1, 0, 0}},
	{"cl_intel_subgroups", Extension, Version{1, 0, 0}},
	{"cl_intel_required_subgroup_size", Extension, Version{1, 0, 0}},

	{FP64, Optional, Version{3, 0, 0}},
	{Int64, Optional, Version{3, 0, 0}},
	{GenericAddressSpace, Optional, Version{3, 0, 0}},
	{ProgramScopeVariables, Optional, Version{3, 0, 0}},
	{AtomicOrderAcqRel, Optional, Version{3, 0, 0}},
	{AtomicOrderSeqCst, Optional, Version{3, 0, 0}},
	{AtomicScopeDevice, Optional, Version{3, 0, 0}},
	{AtomicScopeAllDevices, Optional, Version{3, 0, 0}},
	{DeviceEnqueue, Optional, Version{3, 0, 0}},
	{Pipes, Optional, Version{3, 0, 0}},
	{WorkGroupCollectives, Optional, Version{3, 0, 0}},
	{SubGroups, Optional, Version{3, 0, 0}},
	{"__opencl_c_images", Optional, Version{3, 0, 0}},
	{"__opencl_c_read_write_images", Optional, Version{3, 0, 0}},
	{"__opencl_c_3d_image_writes", Optional, Version{3, 0, 0}},
	{"__opencl_c_integer_dot_product_input_4x8bit", Optional, Version{3, 0, 0}},
	{"__opencl_c_integer_dot_product_input_4x8bit_packed", Optional, Version{3, 0, 0}},
	{"__opencl_c_kernel_clock_scope_device", Optional, Version{3, 0, 0}},
	{"__opencl_c_kernel_clock_scope_work_group", Optional, Version{3, 0, 0}},
	{"__opencl_c_kernel_clock_scope_sub_group", Optional, Version{3, 0, 0}},
	{"__opencl_c_ext_fp32_global_atomic_add", Optional, Version{1, 0, 0}},
	{"__opencl_c_ext_fp32_global_atomic_min_max", Optional, Version{1, 0, 0}},
	{"__opencl_c_ext_fp32_local_atomic_add", Optional, Version{1, 0, 0}},
	{"__opencl_c_ext_fp32_local_atomic_min_max", Optional, Version{1, 0, 0}},
	{"__opencl_c_ext_fp64_global_atomic_add", Optional, Version{1, 0, 0}},
	{"__opencl_c_ext_fp64_global_atomic_min_max", Optional, Version{1, 0, 0}},
	{"__opencl_c_ext_fp64_local_atomic_add", Optional, Version{1, 0, 0}},
	{"__opencl_c_ext_fp64_local_atomic_min_max", Optional, Version{1, 0, 0}},
}

// streaming has the extensions that need a device on which kernels run together. Clang knows none of them.
var streaming = []Feature{
	{Channels, Extension, Version{1, 0, 0}},
	{"cl_altera_channels", Extension, Version{1, 0, 0}},
	{"cl_intel_fpga_host_pipe", Extension, Version{1, 0, 0}},
}

// UniformArithmetic is an extension that Clang does not know, and so has no macro for.
const UniformArithmetic = "cl_khr_work_group_uniform_arithmetic"

// Names lists what the compiler supports on every device, as a target's Language does.
func Names() []string { return namesOf(table) }

// StreamingNames is Names for a device on which kernels run together.
func StreamingNames() []string { return namesOf(slices.Concat(table, streaming)) }

// Streaming lists the part of a target's Language that only such a device has.
func Streaming(language []string) []string {
	return slices.DeleteFunc(namesOf(streaming), func(name string) bool { return !slices.Contains(language, name) })
}

func namesOf(rows []Feature) []string {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row.Name
	}
	return names
}

// Select returns the rows of one kind that a target's Language names, in the table's order.
func Select(language []string, kind Kind) []Feature {
	var rows []Feature
	for _, row := range slices.Concat(table, streaming) {
		if row.Kind == kind && slices.Contains(language, row.Name) {
			rows = append(rows, row)
		}
	}
	return rows
}

var backportedFeature = regexp.MustCompile("_(atomic|integer_dot_product|kernel_clock)_")

// Backported lists the part of a target's Language that OpenCL C 1.x has too: the extensions, and
// the features that tell which of their functions there are.
func Backported(language []string) []string {
	var names []string
	for _, row := range table {
		if (row.Kind == Extension || backportedFeature.MatchString(row.Name)) && slices.Contains(language, row.Name) {
			names = append(names, row.Name)
		}
	}
	return names
}

// LanguageVersions lists the versions of OpenCL C that the compiler accepts, oldest first.
func LanguageVersions() []Version {
	return []Version{{1, 0, 0}, {1, 1, 0}, {1, 2, 0}, {2, 0, 0}, {3, 0, 0}, {3, 1, 0}}
}
