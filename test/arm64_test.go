package test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var testsARM64 = flag.Bool("arm64", false, "run the products in build/arm64 under emulation, as make test-arm64 does")

// beyondEmulation has the hosts that ask for what qemu-user lacks.
var beyondEmulation = map[string]string{
	"cache_trouble.c":      "a limit on files, which the emulator's own would pass",
	"fault_many_buffers.c": "seccomp, and a count of its own memory",
	"few_addresses.c":      "a limit on addresses",
	"gpu.c":                "process_vm_readv, for the stand-in",
	"little_memory.c":      "a limit on addresses, or it takes all of the machine's memory",
	"no_new_code.c":        "seccomp",
	"odd_hosts.c":          "PR_SET_CHILD_SUBREAPER",
	"small_files.c":        "a limit on files, which the emulator's own would pass",
}

// forkingHosts do little else than fork a process that has threads.
var forkingHosts = []string{"fork.c", "gpu_listing.c"}

// emulatorsNote is what qemu-user says when a signal ends a process.
var emulatorsNote = regexp.MustCompile(`(?m)^qemu: uncaught target signal.*\n`)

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

// outputOf runs env, and returns both streams.
func outputOf(t *testing.T, arguments ...[]string) string {
	t.Helper()
	output, err := newCommand(t, "env", slices.Concat(arguments...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return emulatorsNote.ReplaceAllString(string(output), "")
}

func buildARM64Host(t *testing.T, source string, options ...string) string {
	return buildHostWith(t, "aarch64-linux-gnu-gcc", source, append(options,
		"-L"+product(t, "arm64/root/usr/lib/aarch64-linux-gnu"), "-DSTANDIN="+strconv.Quote(product(t, "arm64/standin/libcuda.so.1")))...)
}

func emulatorCan(t *testing.T, probe ...string) bool {
	return newCommand(t, "env", emulated(t, probe...)...).Run() == nil
}

func TestCHostsOnARM64(t *testing.T) {
	needARM64(t)
	forksWithThreads := emulatorCan(t, buildARM64Host(t, "emulator.c"))
	eachHost(t, "hosts/*.c", func(t *testing.T, source string) string {
		switch name := filepath.Base(source); {
		case beyondEmulation[name] != "":
			t.Skip("needs", beyondEmulation[name])
		case slices.Contains(forkingHosts, name) && !forksWithThreads:
			t.Skip("needs a later emulator")
		}
		return outputOf(t, emulated(t, buildARM64Host(t, source, "-DFORKS_WITH_THREADS="+strconv.FormatBool(forksWithThreads))))
	})
}

func TestARM64WithLargePages(t *testing.T) {
	needARM64(t)
	for _, bytes := range []string{"16384", "65536"} {
		if !emulatorCan(t, "-p", bytes, buildARM64Host(t, "emulator.c"), bytes) {
			t.Skip("needs an emulator that can change the size of pages")
		}
		for _, source := range []string{"hosts/fault_pointers.c", "hosts/fault_children.c", "hosts/idle_lanes.c", "hosts/programs.c"} {
			outputOf(t, emulated(t, "-p", bytes, buildARM64Host(t, source)))
		}
	}
}

var sorting = []string{"keys=31,41,59,26,53", "count=5", "-p", "keys"}

const quicksort, sorted = "../../examples/quicksort.cl", `(?m)^26 31 41 53 59$`

func TestBinariesPassBetweenX86AndARM64(t *testing.T) {
	needARM64(t)
	native, foreign := []string{product(t, "brood")}, emulated(t, product(t, "arm64/brood"))
	for _, pair := range [][2][]string{{native, foreign}, {foreign, native}} {
		binary := filepath.Join(t.TempDir(), "sort.bin")
		outputOf(t, pair[0], []string{"build", "-o", binary, quicksort})
		expectMatch(t, outputOf(t, pair[1], []string{"run", binary}, sorting), sorted)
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
	expectMatch(t, outputOf(t, emulated(t, "-E", "BROOD_COMPILER="+wrapper, product(t, "arm64/brood"), "run", quicksort), sorting), sorted)
}
