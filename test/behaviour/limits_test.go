package behaviour

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"brood/internal/device/nvidia"
	"brood/internal/runtime/core"
	standin "brood/test/standin/driver"
)

// mixedWords is the size of the buffer that the kernels with many registers take.
const mixedWords = 128

// failure returns why a launch failed, at once or later.
func (r *rig) failure(name string, extent core.NDRange, arguments ...any) error {
	l, err := r.tryStart(name, extent, arguments...)
	if err != nil {
		return err
	}
	return l.wait()
}

// refusal is a failure that must be of a kind.
func (r *rig) refusal(kind error, name string, extent core.NDRange, arguments ...any) error {
	r.Helper()
	err := r.failure(name, extent, arguments...)
	if !errors.Is(err, kind) {
		r.Errorf("%s over %v gives %v, want %q", name, extent, err, kind)
	}
	return err
}

func TestGroupsAreLimitedByTheGPUsRegisters(t *testing.T) {
	r := newRig(t, "limits.cl", plainGPU)
	kernel := must(r.program.NewKernel("many_registers"))
	defer kernel.Release()
	limit := int(must(kernel.GroupInfo(r.device)).MaxSize)
	if limit >= 1024 {
		t.Fatalf("a group may have %d items", limit)
	}
	err := r.refusal(core.ErrInvalidGroupSize, "many_registers", line(1024, 1024), r.buffer(make([]int32, mixedWords)), 1)
	expectWords(t, err, "many_registers", "1024", strconv.Itoa(limit), "registers")

	// From zeros, one round makes each of the 100 values 1.
	sums := []int32{
		r.results("many_registers", line(limit, limit), mixedWords, 1)[0],
		r.results("many_registers", core.NDRange{Global: []uint64{1024}}, mixedWords, 1)[0],
		r.results("many_registers_in_a_large_group", line(1024, 1024), mixedWords, 1)[0],
	}
	expectEqual(t, "the sums", sums, []int32{int32(100 * limit), 100 * 1024, 100 * 1024})

	out := r.results("child_with_many_registers", oneItem, mixedWords, 1)
	expectEqual(t, "the refusal of a large child, and the sum of a smaller one", out[1:3], []int32{invalidRange, 100 * out[0]})
}

func TestGroupsAreLimitedByTheGPUsThreads(t *testing.T) {
	r := newRig(t, "launch.cl", plainGPU)
	visits := r.buffer(make([]int32, 2048))
	square := core.NDRange{Global: []uint64{64, 32}, Local: []uint64{64, 32}}
	expectWords(t, r.refusal(core.ErrInvalidGroupSize, "visit", square, visits), "[64 32", "1024")
	deep := core.NDRange{Global: []uint64{1, 1, 65}, Local: []uint64{1, 1, 65}}
	expectWords(t, r.refusal(core.ErrInvalidItemSize, "visit", deep, visits), "65", "64")
}

func TestRangesMayExceedTheGPUsGrid(t *testing.T) {
	const rows = 1<<16 + 5
	newRig(t, "launch.cl", plainGPU).expect("visit", core.NDRange{Global: []uint64{1, rows}, Local: []uint64{1, 1}},
		series(rows, func(int) int { return 1 }))
}

func TestLocalMemoryIsLimitedByTheGPUsSharedMemory(t *testing.T) {
	r := newRig(t, "limits.cl", plainGPU)
	limit, out := int(r.device.LocalMemoryBytes), r.buffer([]int32{0})
	r.expect("last_local_word", oneItem, []int32{7}, localBytes(limit), limit/4)
	expectWords(t, r.refusal(core.ErrOutOfResources, "last_local_word", oneItem, out, localBytes(limit+4), 1), strconv.Itoa(limit+4), strconv.Itoa(limit))
	expectWords(t, r.refusal(core.ErrOutOfResources, "large_local_array", oneItem, out, 0), "1048576", strconv.Itoa(limit))
}

// alone runs a test again in a process of its own, and reports whether this is that process.
func alone(t *testing.T, environment ...string) bool {
	needDriver(t)
	const mark = "BEHAVIOUR_TEST_ALONE"
	if os.Getenv(mark) != "" {
		return true
	}
	arguments := []string{"-test.run=^" + strings.ReplaceAll(t.Name(), "/", "$/^") + "$", "-test.v", "-test.timeout=1m",
		"-driver=" + *driver, "-compiler=" + *compilerPath}
	command := exec.CommandContext(t.Context(), os.Args[0], arguments...)
	command.Env = append(append(os.Environ(), mark+"=1"), environment...)
	if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Errorf("%v:\n%s", err, output)
	}
	return false
}

func TestFaultFailsItsEventAndEndsTheUseOfTheGPU(t *testing.T) {
	for kernel, operand := range map[string]int{"store_far_away": 38, "child_stores_far_away": 38, "store_misaligned": 1} {
		t.Run(kernel, func(t *testing.T) {
			if !alone(t) {
				return
			}
			gpu, processor := plainGPU(t), anyCPU(t)
			r := newEmptyRig(t, gpu, processor)
			r.deviceQueue(false).MakeDefault()
			check(r.build("testdata/limits.cl", "-cl-std=CL2.0"))
			out := r.buffer(make([]int32, 2))
			expectWords(t, r.failure(kernel, oneItem, out, operand), kernel, "unavailable", "CUDA_ERROR_")

			expectWords(t, gpu.Fault(), "unavailable")
			expectWords(t, r.failure("store_misaligned", oneItem, out, 0), "unavailable")
			if _, err := core.NewContext([]*core.Device{gpu}, core.ContextOptions{}); !errors.Is(err, core.ErrDeviceUnavailable) {
				t.Errorf("a new context gives %v", err)
			}
			r = newEmptyRig(t, processor)
			check(r.build("testdata/limits.cl", "-cl-std=CL2.0"))
			r.expect("store_misaligned", oneItem, []int32{0, 4}, 4)
		})
	}
}

func TestAbsenceOfAGPUIsExplained(t *testing.T) {
	_, err := nvidia.Find(nvidia.Options{Driver: "testdata/absent.so"})
	expectWords(t, err, "not installed", "absent.so")
	for setting, reason := range map[string]string{
		"CUDA_VISIBLE_DEVICES=":       "CUDA_ERROR_NO_DEVICE",
		"STANDIN_DRIVER_VERSION=9020": "CUDA 9.2",
		"STANDIN_CAPABILITY=61":       "capability 6.1",
	} {
		t.Run(setting, func(t *testing.T) {
			if strings.HasPrefix(setting, "STANDIN") {
				needStandIn(t)
			}
			if alone(t, setting) {
				gpus, err := nvidia.Find(nvidia.Options{Driver: *driver})
				if expectWords(t, err, reason); len(gpus) > 0 {
					t.Error("there is a GPU")
				}
			}
		})
	}
}

func TestOldestDriverAndGPUThatAreAcceptedRunTheCode(t *testing.T) {
	if needStandIn(t); alone(t, "STANDIN_DRIVER_VERSION=10000", "STANDIN_CAPABILITY=70") {
		newRig(t, "enqueue.cl", plainGPU).expect("chain_with_events", oneItem, []int32{4}, 3)
	}
}

func TestFullGPURefusesABufferAndGoesOn(t *testing.T) {
	if needStandIn(t); !alone(t, "STANDIN_MEMORY_MIB=64") {
		return
	}
	r := newRigWithoutQueue(t, "launch.cl", plainGPU)
	if _, err := r.context.NewDeviceQueue(r.device, core.DeviceQueueOptions{}); !errors.Is(err, core.ErrOutOfMemory) {
		t.Errorf("a device queue gives %v", err)
	}
	large := func() (*core.Buffer, error) {
		return r.context.NewBuffer(24<<20, core.BufferOptions{Contents: make([]byte, 24<<20)})
	}
	first, second := must(large()), must(large())
	defer first.Release()
	if _, err := large(); !errors.Is(err, core.ErrOutOfMemory) {
		t.Errorf("a third buffer of 24 MiB gives %v", err)
	}
	second.Release()
	third := must(large())
	defer third.Release()
	r.run("visit", oneItem, third)
}

func needStandIn(t *testing.T) {
	if gpus, _ := nvidia.Find(nvidia.Options{Driver: *driver}); len(gpus) > 0 && gpus[0].Describe().Name != standin.DeviceName {
		t.Skip("needs the stand-in for the driver")
	}
}
