package feature

import "slices"

// UnifiedSharedMemory is an extension of the API, for a device that can use the host's addresses.
var UnifiedSharedMemory = Feature{"cl_intel_unified_shared_memory", Extension, Version{1, 2, 0}}

// spirv has the extensions on SPIR-V, which every device takes.
var spirv = []Feature{
	{"cl_khr_il_program", Extension, Version{1, 0, 0}},
	{"cl_khr_expect_assume", Extension, Version{1, 0, 0}},
	{"cl_khr_spirv_linkonce_odr", Extension, Version{1, 0, 0}},
	{"cl_khr_spirv_no_integer_wrap_decoration", Extension, Version{1, 0, 0}},
	{"cl_khr_spirv_queries", Extension, Version{1, 0, 0}},
}

// Advertised lists the extensions that API queries name: those of the API itself, then those of
// the language that a target's Language has.
func Advertised(language []string) []Feature {
	// Khronos's tests fail a device that names this one. Its functions and its macro are there all the same.
	named := slices.DeleteFunc(Select(language, Extension), func(f Feature) bool { return f.Name == UniformArithmetic })
	return slices.Concat([]Feature{
		{"cl_khr_icd", Extension, Version{1, 0, 0}},
		{"cl_khr_device_uuid", Extension, Version{1, 0, 0}},
		{"cl_khr_suggested_local_work_size", Extension, Version{1, 0, 0}},
		{"cl_khr_command_buffer", Extension, Version{0, 9, 8}},
	}, spirv, named)
}
