// Package frontend decides how Clang is run: which dialect it accepts, and where it finds headers.
package frontend

import (
	"cmp"
	_ "embed"
	"path"
	"slices"
	"strings"

	"brood/internal/compiler/clang"
	"brood/internal/compiler/option"
	"brood/internal/contract/feature"
	"brood/internal/contract/program"
)

// BaseHeader is the name of Clang's header of OpenCL's types and constants.
const BaseHeader = "opencl-c-base.h"

// These exist only in memory.
const (
	ownFolder    = "/<brood>"
	basePath     = ownFolder + "/" + BaseHeader
	headerFolder = "/<headers>"
)

//go:embed include/ihc_apint.h
var intelIntegers []byte

//go:embed include/intel_subgroups.h
var intelSubGroups []byte

//go:embed include/uniform_arithmetic.h
var uniformArithmetic []byte

var fixedArguments = []string{
	"-O2", // for type-based alias information; no optimisation runs
	"-fdeclare-opencl-builtins", "-include", basePath, "-nostdsysteminc", "-nobuiltininc", "-idirafter", ownFolder,
	"-cl-kernel-arg-info", "-disable-lifetime-markers",
	"-D__OPENCL_VERSION__=310", "-DCL_VERSION_3_1=310", "-D__IMAGE_SUPPORT__", "-D" + feature.ImagesFromBuffers,
	"-ferror-limit", "50",
	// Kernels commonly compute values that they never use from variables that they never set,
	// and wait in loops.
	"-no-enable-noundef-analysis", "-fno-finite-loops",
	// Other platforms accept these.
	"-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion", "-Wno-error=implicit-int",
}

// Frontend compiles sources for one device.
type Frontend struct {
	// Language lists the device's extensions and optional features.
	Language []string
	// Base is the text of BaseHeader.
	Base []byte
}

// Compile runs Clang on a source whose options have been parsed.
func (f Frontend) Compile(source *program.Compile, options option.Compile) clang.Result {
	result := f.compileAfter(f.Base, source, options)
	if len(result.Bitcode) > 0 {
		return result
	}
	// A program that was written for a device without halves may have a half4 or a HALF_MAX of its own.
	if strings.Contains(result.Log, basePath) {
		withoutHalves := slices.Concat([]byte("#undef "+feature.FP16+"\n"), f.Base, []byte("#define "+feature.FP16+" 1\n"))
		if second := f.compileAfter(withoutHalves, source, options); len(second.Bitcode) > 0 {
			return second
		}
	}
	result.Log = advise(result.Log)
	return result
}

func (f Frontend) compileAfter(base []byte, source *program.Compile, options option.Compile) clang.Result {
	files := map[string][]byte{
		basePath: slices.Concat([]byte("#pragma clang system_header\n"), base, intelSubGroups, uniformArithmetic), ownFolder + "/ihc_apint.h": intelIntegers,
	}
	for name, text := range source.Headers {
		files[headerPath(name)] = text
	}
	return clang.Compile(clang.Job{
		Arguments: f.arguments(options, len(source.Headers) > 0),
		Name:      nameOf(source),
		Source:    withoutEditorMarks(source.Source),
		Files:     files,
		Directory: source.Directory,
	})
}

func nameOf(source *program.Compile) string { return cmp.Or(source.FileName, program.UnnamedSource) }

func headerPath(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(headerFolder, name)
}

// dialect names a version of OpenCL C to Clang, which knows no 3.1. That is 3.0 with some extensions that every device has.
func dialect(standard string) []string {
	if standard == "CL3.1" {
		return []string{"-cl-std=CL3.0", "-U__OPENCL_C_VERSION__", "-D__OPENCL_C_VERSION__=310"}
	}
	return []string{"-cl-std=" + standard}
}

func (f Frontend) arguments(options option.Compile, hasHeaders bool) []string {
	extensions := strings.Join(append([]string{"-cl-ext=-all"}, f.Language...), ",+")
	arguments := slices.Concat(dialect(options.Standard), []string{extensions}, fixedArguments)
	macros := feature.Streaming(f.Language)
	if strings.HasPrefix(options.Standard, "CL1.") {
		macros = append(macros, feature.Backported(f.Language)...)
	} else if slices.Contains(f.Language, feature.UniformArithmetic) {
		macros = append(macros, feature.UniformArithmetic)
	}
	for _, name := range macros {
		arguments = append(arguments, "-D", name)
	}
	if !options.KeepsNames {
		arguments = append(arguments, "-discard-value-names")
	}
	if options.Debug {
		arguments = append(arguments, "-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=.")
	}
	if hasHeaders {
		arguments = append(arguments, "-I", headerFolder)
	}
	for _, directory := range options.IncludeDirectories {
		arguments = append(arguments, "-I", directory)
	}
	for _, define := range options.Defines {
		arguments = append(arguments, "-D", define)
	}
	return append(arguments, options.Flags...)
}
