package compiler_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"brood/internal/compiler/golden"
)

var (
	// The fifth operand is the size of the captures.
	enqueueCall  = regexp.MustCompile(`@brood_enqueue_(?:kernel|row)\((?:[^,]+, ){4}i32 (\d+),`)
	copyCall     = regexp.MustCompile(`call void @llvm\.mem(?:cpy|move)\S*\(.*, i64 (\S+), i1 false\)`)
	indirectCall = regexp.MustCompile(`call [^@\n]* %[\w.]+\(`)
)

func firstGroups(pattern *regexp.Regexp, code string) (groups []string) {
	for _, match := range pattern.FindAllStringSubmatch(code, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

// A literal would show as private memory, and a second copy as that and as a call. The code of a
// kernel includes that of its children, which read their captures in place.
func TestCalledBlocksCopyNothingAndEnqueuedOnesTheirCapturesOnce(t *testing.T) {
	t.Parallel()
	built := succeed(t, buildRequest("testdata/captures.cl"))
	target := plainTarget
	target.DefaultGroupCompiler = true
	var summary strings.Builder
	for _, target.CapturesByPointer = range []bool{false, true} {
		fmt.Fprintf(&summary, "captures by pointer: %t\n", target.CapturesByPointer)
		for _, kernel := range built.Kernels {
			code, _ := optimisedCode(t, built, target, kernel.Name)
			fmt.Fprintf(&summary, "  %s: enqueues %v bytes, copies %v, private bytes %v, %d allocas, %d indirect calls\n",
				kernel.Name, firstGroups(enqueueCall, code), firstGroups(copyCall, code), firstGroups(privateBytes, code),
				strings.Count(code, " = alloca "), len(indirectCall.FindAllString(code, -1)))
		}
	}
	golden.Check(t, "testdata/captures.golden", summary.String())
}
