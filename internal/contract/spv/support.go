package spv

import (
	"slices"
	"strings"
)

// support has the capabilities and extensions that Brood takes, as words.
var support = []struct {
	// needs is the extension of OpenCL C that a device must have to advertise the row, if any.
	needs, extensions, capabilities string
}{
	{"", "", "Addresses Linkage Kernel Vector16 Float16Buffer Float16 Float64 Int8 Int16 Int64 Int64Atomics GenericPointer UniformDecoration"},
	{"", "", "ImageBasic ImageReadWrite LiteralSampler Sampled1D Image1D SampledBuffer ImageBuffer"},
	{"", "", "DeviceEnqueue Pipes Groups SubgroupDispatch GroupNonUniformBallot GroupNonUniformShuffle GroupNonUniformShuffleRelative"},
	{"", "SPV_KHR_linkonce_odr SPV_KHR_no_integer_wrap_decoration SPV_KHR_non_semantic_info", ""},
	{"", "SPV_KHR_expect_assume", "ExpectAssumeKHR"},
	{"", "SPV_EXT_shader_atomic_float_add", "AtomicFloat32AddEXT AtomicFloat64AddEXT"},
	{"", "SPV_EXT_shader_atomic_float_min_max", "AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT"},
	{"", "SPV_EXT_relaxed_printf_string_address_space", ""},
	{"cl_khr_subgroup_non_uniform_vote", "", "GroupNonUniform GroupNonUniformVote"},
	{"cl_khr_subgroup_non_uniform_arithmetic", "", "GroupNonUniformArithmetic"},
	{"cl_khr_subgroup_clustered_reduce", "", "GroupNonUniformClustered"},
	{"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate", "GroupNonUniformRotateKHR"},
	{"cl_khr_work_group_uniform_arithmetic", "SPV_KHR_uniform_group_instructions", "GroupUniformArithmeticKHR"},
	{"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions", "BitInstructions"},
	{"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product", "DotProduct DotProductInput4x8Bit DotProductInput4x8BitPacked"},
	{"cl_khr_kernel_clock", "SPV_KHR_shader_clock", "ShaderClockKHR"},
	{"cl_intel_subgroups", "SPV_INTEL_subgroups", "SubgroupShuffleINTEL SubgroupBufferBlockIOINTEL SubgroupImageBlockIOINTEL"},

	{inPart, "SPV_KHR_float_controls", "DenormPreserve SignedZeroInfNanPreserve RoundingModeRTE"},
	{inPart, "SPV_INTEL_fp_fast_math_mode", "FPFastMathModeINTEL"},
	{inPart, "SPV_INTEL_arbitrary_precision_integers", "ArbitraryPrecisionIntegersALTERA"},
	{inPart, "SPV_INTEL_vector_compute", "VectorAnyINTEL VectorComputeINTEL"},
	{inPart, "SPV_INTEL_usm_storage_classes", "USMStorageClassesALTERA"},
	{inPart, "SPV_INTEL_optnone SPV_EXT_optnone", "OptNoneEXT"},
	{inPart, "SPV_INTEL_memory_access_aliasing", "MemoryAccessAliasingINTEL"},
	{inPart, "SPV_INTEL_unstructured_loop_controls", "UnstructuredLoopControlsINTEL"},
	{inPart, "SPV_INTEL_fpga_loop_controls", "FPGALoopControlsALTERA"},
	{inPart, "SPV_INTEL_fpga_buffer_location", "FPGABufferLocationALTERA"},
	{inPart, "SPV_INTEL_runtime_aligned", "RuntimeAlignedAttributeALTERA"},
	{inPart, "SPV_INTEL_kernel_attributes", "KernelAttributesINTEL FPGAKernelAttributesINTEL"},
	{inPart, "SPV_INTEL_cache_controls", "CacheControlsINTEL"},
}

// inPart marks what no device advertises: hints that are passed over, and what is read only as far as DPC++ uses it for ordinary programs.
const inPart = "in part"

// InstructionSets lists the extended instruction sets that a module may import, beside the non-semantic ones.
var InstructionSets = []string{"OpenCL.std", "OpenCL.DebugInfo.100"}

// Takes reports whether a module may declare a capability or an extension.
func Takes(name string) bool {
	for _, row := range support {
		if slices.Contains(strings.Fields(row.extensions+" "+row.capabilities), name) {
			return true
		}
	}
	return false
}

// Advertised lists what the queries name for a device with some extensions of OpenCL C.
func Advertised(language []string) (extensions []string, capabilities []uint32) {
	for _, row := range support {
		if row.needs != "" && !slices.Contains(language, row.needs) {
			continue
		}
		extensions = append(extensions, strings.Fields(row.extensions)...)
		for name := range strings.FieldsSeq(row.capabilities) {
			number, _ := Capability.Number(name)
			capabilities = append(capabilities, number)
		}
	}
	return extensions, capabilities
}
