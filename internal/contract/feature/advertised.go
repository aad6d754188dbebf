package feature

// Advertised lists the extensions that API queries name: those of the API itself, then those of
// the language that a target's Language has.
func Advertised(language []string) []Feature {
	return append([]Feature{{"cl_khr_icd", Extension, Version{1, 0, 0}}}, Select(language, Extension)...)
}
