package feature

// UnifiedSharedMemory is an extension of the API, for a device that can use the host's addresses.
var UnifiedSharedMemory = Feature{"cl_intel_unified_shared_memory", Extension, Version{1, 2, 0}}

// Advertised lists the extensions that API queries name: those of the API itself, then those of
// the language that a target's Language has.
func Advertised(language []string) []Feature {
	return append([]Feature{{"cl_khr_icd", Extension, Version{1, 0, 0}}, {"cl_khr_command_buffer", Extension, Version{0, 9, 8}}}, Select(language, Extension)...)
}
