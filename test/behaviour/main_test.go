// Package behaviour holds every device to the same behaviour of launches, blocks, children and
// pipes. The NVIDIA device runs on the stand-in for its driver, unless -driver names another.
package behaviour

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"brood/internal/device/cpu"
	"brood/internal/device/nvidia"
	"brood/internal/runtime/core"
	"brood/internal/toolchain/cache"
	"brood/internal/toolchain/client"
)

var (
	driver       = flag.String("driver", "../../build/standin/libcuda.so.1", "the CUDA driver to test on; libcuda.so.1 is the machine's own, and none skips those tests")
	gpuOnly      = flag.Bool("gpu-only", false, "skip the tests that need no GPU")
	compilerPath = flag.String("compiler", cmp.Or(os.Getenv("BROOD_COMPILER"), "../../build/brood-compile"), "the compiler")
)

// compiler has a cache, since many tests share their programs.
var compiler core.Compiler

func TestMain(m *testing.M) {
	flag.Parse()
	os.Exit(runTests(m))
}

func runTests(m *testing.M) int {
	scratch := must(os.MkdirTemp("", "brood-behaviour"))
	defer os.RemoveAll(scratch)
	pool := client.NewPool(*compilerPath, time.Minute)
	defer pool.Close()
	compiler = cache.New(pool, filepath.Join(scratch, "cache"), 1<<30)
	// The device has to ignore some of the driver's errors, such as those of freeing.
	misuses := filepath.Join(scratch, "misuses")
	check(os.Setenv("STANDIN_MISUSE_LOG", misuses))
	status := m.Run()
	if log, _ := os.ReadFile(misuses); len(log) > 0 {
		fmt.Printf("FAIL: the driver was misused:\n%.4000s", log)
		return 1
	}
	return status
}

// An opener makes a device that lasts as long as a test.
type opener func(testing.TB) *core.Device

func onCPU(options cpu.Options) opener {
	return func(t testing.TB) *core.Device {
		if *gpuOnly {
			t.Skip("needs no GPU")
		}
		return openCPU(t, options)
	}
}

func openCPU(t testing.TB, options cpu.Options) *core.Device {
	processor := must(cpu.New(options))
	t.Cleanup(processor.Close)
	return core.NewDevice(processor)
}

func needDriver(t testing.TB) {
	if *driver == "none" {
		t.Skip("needs a driver")
	}
}

func onGPU(options nvidia.Options) opener {
	return func(t testing.TB) *core.Device {
		needDriver(t)
		options.Driver = *driver
		gpus, err := nvidia.Find(options)
		if len(gpus) == 0 {
			t.Fatalf("%s gives no GPU (make build/standin/libcuda.so.1 builds the stand-in): %v", *driver, err)
		}
		t.Cleanup(gpus[0].Close)
		return core.NewDevice(gpus[0])
	}
}

var (
	plainCPU = onCPU(cpu.Options{})
	plainGPU = onGPU(nvidia.Options{})

	onlyPlain     = map[string]cpu.Options{"plain": {}}
	bothCaptures  = map[string]cpu.Options{"by value": {}, "by pointer": {CapturesByPointer: true}}
	bothCompilers = map[string]cpu.Options{"vector": {}, "scalar": {DefaultGroupCompiler: true}}
)

// eachDevice runs a test on the CPU and on the GPU.
func eachDevice(t *testing.T, test func(*testing.T, opener)) {
	t.Run("cpu", func(t *testing.T) { test(t, plainCPU) })
	t.Run("gpu", func(t *testing.T) { test(t, plainGPU) })
}

// eachRig runs a test as eachCPURig does, and on the GPU.
func eachRig(t *testing.T, file string, variants map[string]cpu.Options, test func(*testing.T, *rig)) {
	eachCPURig(t, file, variants, test)
	t.Run("gpu", func(t *testing.T) { test(t, newRig(t, file, plainGPU)) })
}

// eachCPURig runs a test with one worker and with many, for each of the given options. It is for
// what a GPU does not promise: progress between launches, bounded memory, and a report of a barrier
// that only some items reach.
func eachCPURig(t *testing.T, file string, variants map[string]cpu.Options, test func(*testing.T, *rig)) {
	if *gpuOnly {
		return
	}
	for name, options := range variants {
		for _, options.Workers = range []int{1, 4} {
			t.Run(fmt.Sprintf("cpu,%s,workers=%d", name, options.Workers), func(t *testing.T) {
				test(t, newRig(t, file, onCPU(options)))
			})
		}
	}
}
