package test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var testsARM64 = flag.Bool("arm64", false, "run the products in build/arm64 under emulation, as make test-arm64 does")

// beyondEmulation has the hosts that ask for what qemu-user lacks.
var beyondEmulation = map[string]string{}

func needARM64(t *testing.T) {
	if !*testsARM64 {
		t.Skip("is for make test-arm64")
	}
}

// emulated returns the arguments with which env runs an arm64 program. Its compiler runs natively.
func emulated(t *testing.T, program ...string) []string {
	return append([]string{
		"OCL_ICD_VENDORS=" + product(t, "arm64") + "/", "BROOD_COMPILER=" + product(t, "brood-compile"), "qemu-aarch64", "-L", product(t, "arm64/root"),
	}, program...)
}

func buildARM64Host(t *testing.T, source string) string {
	return buildHostWith(t, "aarch64-linux-gnu-gcc", source, "-L"+product(t, "arm64/root/usr/lib/aarch64-linux-gnu"))
}

func TestCHostsOnARM64(t *testing.T) {
	needARM64(t)
	eachHost(t, "hosts/*.c", func(t *testing.T, source string) string {
		if lacked, found := beyondEmulation[filepath.Base(source)]; found {
			t.Skip("needs", lacked)
		}
		return run(t, "env", emulated(t, buildARM64Host(t, source))...)
	})
}

func TestGuardsOnARM64WithLargePages(t *testing.T) {
	needARM64(t)
	host := buildARM64Host(t, "hosts/fault_pointers.c")
	for _, bytes := range []string{"16384", "65536"} {
		run(t, "env", emulated(t, "-p", bytes, host)...)
	}
}

var sorting = []string{"keys=31,41,59,26,53", "count=5", "-p", "keys"}

const quicksort, sorted = "../../examples/quicksort.cl", `^26 31 41 53 59\n$`

func TestBinariesPassBetweenX86AndARM64(t *testing.T) {
	needARM64(t)
	native, foreign := []string{product(t, "brood")}, emulated(t, product(t, "arm64/brood"))
	for _, pair := range [][2][]string{{native, foreign}, {foreign, native}} {
		binary := filepath.Join(t.TempDir(), "sort.bin")
		run(t, "env", slices.Concat(pair[0], []string{"build", "-o", binary, quicksort})...)
		expectMatch(t, run(t, "env", slices.Concat(pair[1], []string{"run", binary}, sorting)...), sorted)
	}
}

func TestCompilerRunsOnARM64(t *testing.T) {
	needARM64(t)
	// Linux would start it only with an emulator registered for the whole machine.
	wrapper := filepath.Join(t.TempDir(), "brood-compile")
	script := "#!/bin/sh\nexec env '" + strings.Join(emulated(t, product(t, "arm64/brood-compile")), "' '") + "'\n"
	if err := os.WriteFile(wrapper, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	command := []string{"-E", "BROOD_COMPILER=" + wrapper, product(t, "arm64/brood"), "run", quicksort}
	expectMatch(t, run(t, "env", emulated(t, append(command, sorting...)...)...), sorted)
}
