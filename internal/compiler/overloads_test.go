package compiler_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"brood/internal/compiler/arch"
	"brood/internal/compiler/builtin"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/pipeline"
	"brood/internal/contract/feature"
	"brood/internal/contract/program"
)

var (
	attribute     = regexp.MustCompile(`__attribute__\(\(\w+\)\)`)
	declaration   = regexp.MustCompile(`(\w+)\s*\(([^()]*)\)\s*;`)
	parameterName = regexp.MustCompile(`(\*|(?:(?:char|short|int|long|half|float|double)\d*|_t|_order|_scope|_flags|_info) )\s*\w+$`)
	rangeArray    = regexp.MustCompile(`const size_t\[\d\]`)
	// What is left to the work-group compiler and the runtime, and intrinsics that become instructions.
	allowedCallee = regexp.MustCompile(`^(__brood_|brood_|llvm\.(nvvm|abs|assume|bitreverse|readcyclecounter|readsteadycounter|ceil|copysign|ctlz|ctpop|cttz|expect|fabs|floor|fma|fmuladd|` +
		`fshl|is\.fpclass|lifetime|experimental\.noalias|m(ax|in)(imum)?num|memcpy|memset|rint|round|[su](add|sub)\.sat|[su](max|min)|sqrt|trunc|umul\.with\.overflow)\b)`)
)

// callsOfEveryOverload writes a kernel from the declarations in Clang's long header, opencl-c.h.
// It takes those that a pattern matches, with the features that are not left out.
func callsOfEveryOverload(t *testing.T, standard string, wanted *regexp.Regexp, leftOut ...string) (source string, count int) {
	t.Helper()
	preprocess := exec.Command("clang-22", "-x", "cl", "-target", "spir64", "-cl-no-stdinc", "-D__IMAGE_SUPPORT__", "-cl-std="+standard, "-E", "-P",
		"-Xclang", "-cl-ext=-all,+"+strings.Join(append([]string{strings.Join(feature.Names(), ",+")}, leftOut...), ",-"), "-")
	preprocess.Stdin = strings.NewReader("#include <opencl-c-base.h>\nDECLARATIONS;\n#include <opencl-c.h>\n")
	header, err := preprocess.Output()
	if err != nil {
		t.Fatal(err)
	}
	_, declarations, _ := strings.Cut(attribute.ReplaceAllString(string(header), ""), "DECLARATIONS")

	var calls, handles strings.Builder
	variables := map[string]string{}
	for _, match := range declaration.FindAllStringSubmatch(declarations, -1) {
		if !wanted.MatchString(match[1]) {
			continue
		}
		var arguments []string
		for parameter := range strings.SplitSeq(rangeArray.ReplaceAllString(match[2], "private size_t *"), ",") {
			if parameter = strings.TrimSpace(parameter); parameter != "void" && parameter != "" {
				arguments = append(arguments, variableOf(parameterName.ReplaceAllString(parameter, "$1"), variables, &calls, &handles))
			}
		}
		fmt.Fprintf(&calls, "%s(%s);\n", match[1], strings.Join(arguments, ", "))
		count++
	}
	return "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void all_overloads(int first" + handles.String() + ") {\n" + calls.String() + "}", count
}

// variableOf returns a variable of a parameter's type, which it declares on first use. An image or a sampler is a parameter of the kernel.
func variableOf(parameter string, variables map[string]string, source, handles *strings.Builder) string {
	if variables[parameter] == "" {
		variables[parameter] = fmt.Sprint("v", len(variables))
		if strings.Contains(parameter, "image") || strings.HasPrefix(parameter, "sampler_t") {
			fmt.Fprintf(handles, ", %s %s", parameter, variables[parameter])
		} else {
			fmt.Fprintf(source, "%s %s;\n", parameter, variables[parameter])
		}
	}
	return variables[parameter]
}

func TestEveryOverloadLinks(t *testing.T) {
	for _, standard := range []string{"CL1.2", "CL2.0", "CL3.0"} {
		t.Run(standard, func(t *testing.T) {
			t.Parallel()
			source, count := callsOfEveryOverload(t, standard, regexp.MustCompile(""))
			if count < 8000 {
				t.Fatalf("found only %d declarations", count)
			}
			linked := succeed(t, program.Request{
				Compile: &program.Compile{Source: []byte(source), Options: "-w -cl-std=" + standard}, Link: &program.Link{},
			})
			for _, architecture := range arch.Libraries {
				checkDefinitions(t, linked.Module, architecture)
			}
		})
	}
}

func TestOldLanguagesHaveEveryAtomicAndSubGroupFunction(t *testing.T) {
	source, count := callsOfEveryOverload(t, "CL3.0", regexp.MustCompile("^atomic_|sub_group"),
		"__opencl_c_read_write_images", feature.GenericAddressSpace, feature.DeviceEnqueue, feature.Pipes)
	if count < 800 {
		t.Fatalf("found only %d declarations", count)
	}
	// The header has float atomics on generic pointers even so.
	source = strings.ReplaceAll(source, "volatile atomic_", "volatile global atomic_")
	for _, options := range []string{"", "-cl-std=CL1.0"} {
		linked := succeed(t, program.Request{Compile: &program.Compile{Source: []byte(source), Options: "-w " + options}, Link: &program.Link{}})
		for _, architecture := range arch.Libraries {
			checkDefinitions(t, linked.Module, architecture)
		}
	}
}

// checkDefinitions links the library, and looks for what it should not leave undefined.
func checkDefinitions(t *testing.T, bitcode []byte, architecture arch.Architecture) {
	context := llvm.NewContext()
	defer context.Dispose()
	unit := pipeline.Unit{
		Runner: &pass.Runner{},
		Module: must(context.Parse(bitcode)), Kernel: "all_overloads", Target: plainTarget,
		Architecture: architecture, Machine: must(architecture.NewMachine(nil)), Library: must(builtin.Open(architecture)),
	}
	defer unit.Machine.Dispose()
	passes := must(pipeline.TargetFor(architecture.Name)).Kernel
	passes = passes[:passes.Index("inline")]
	if err := unit.Run(passes); err != nil {
		t.Fatal(err)
	}
	for function := range unit.Module.Functions() {
		if function.IsDeclaration() && function.HasUsers() && !allowedCallee.MatchString(function.Name()) {
			t.Errorf("on %s, %s calls %s", architecture.Name, function.Users()[0].Block().Function().Name(), function.Name())
		}
	}
}
