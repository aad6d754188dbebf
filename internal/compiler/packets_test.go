package compiler_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"brood/internal/compiler/golden"
)

// Packets have no alignment, which tells their accesses from those of the stack.
var (
	packetLoad  = regexp.MustCompile(`load (?:<(\d+) x )?float>?, ptr \S+, align 1\b`)
	packetStore = regexp.MustCompile(`store (?:<(\d+) x )?float>? [^,]+, ptr \S+, align 1\b`)
	// The fourth and fifth fields of struct brood_kernel.
	privateBytes = regexp.MustCompile(`@kernel\..* \{ ptr \S+, ptr \S+, i64 \d+, i64 (\d+), i64 (\d+),`)
)

func maxFloats(access *regexp.Regexp, code string) (widest int) {
	for _, match := range access.FindAllStringSubmatch(code, -1) {
		floats, _ := strconv.Atoi(match[1]) // empty for a scalar
		widest = max(widest, floats, 1)
	}
	return widest
}

// A packet of known size moves in whole vectors, and is never in private memory.
func TestPacketsMoveWideAndStayInRegisters(t *testing.T) {
	t.Parallel()
	built := succeed(t, buildRequest("testdata/packets.cl"))
	var summary strings.Builder
	for _, byItem := range []bool{true, false} {
		target := plainTarget
		target.DefaultGroupCompiler = byItem
		for _, kernel := range built.Kernels {
			code, response := optimisedCode(t, built, target, kernel.Name)
			private := privateBytes.FindStringSubmatch(code)
			fmt.Fprintf(&summary, "%s in %d lanes: loads %d floats, stores %d, %d calls of memcpy, %s+%s private bytes\n",
				kernel.Name, response.Reports[0].Lanes, maxFloats(packetLoad, code), maxFloats(packetStore, code),
				strings.Count(code, "call void @llvm.memcpy"), private[1], private[2])
		}
	}
	golden.Check(t, "testdata/packets.golden", summary.String())
}
