package cpu_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"brood/internal/cache"
	"brood/internal/compilation"
	"brood/internal/core"
	"brood/internal/device/cpu"
)

// compiler serves all tests, through a cache, since many of them share their targets.
var compiler core.Compiler

func TestMain(m *testing.M) {
	folder := must(os.MkdirTemp("", "brood-cpu-test"))
	defer os.RemoveAll(folder)
	pool := compilation.NewPool(cmp.Or(os.Getenv("BROOD_COMPILER"), "../../../build/brood-compile"), time.Minute)
	defer pool.Close()
	compiler = cache.New(pool, folder, 1<<30)
	m.Run()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// A rig is one program of testdata on a device of its own, with a default device queue.
type rig struct {
	testing.TB
	device  *core.Device
	context *core.Context
	// queue is out of order.
	queue   *core.Queue
	program *core.Program

	mutex           sync.Mutex
	output, notices bytes.Buffer
}

func newRig(t testing.TB, file string, options cpu.Options) *rig {
	r := newRigWithoutQueue(t, file, options)
	r.deviceQueue(false).MakeDefault()
	return r
}

func newRigWithoutQueue(t testing.TB, file string, options cpu.Options) *rig {
	processor := must(cpu.New(options))
	t.Cleanup(processor.Close)
	r := &rig{TB: t, device: core.NewDevice(processor)}
	r.context = must(core.NewContext([]*core.Device{r.device}, core.ContextOptions{Compiler: compiler, Output: r, Notify: r.notice}))
	r.queue = must(r.context.NewQueue(r.device, core.QueueOptions{OutOfOrder: true}))
	r.program = r.context.NewProgram(core.Source{Text: must(os.ReadFile(filepath.Join("testdata", file))), FileName: file})
	t.Cleanup(r.program.Release)
	if err := r.program.Build(nil, "-cl-std=CL2.0 -g"); err != nil {
		t.Fatal(err)
	}
	return r
}

// eachRig runs a test with one worker and with many, for each of the given options.
func eachRig(t *testing.T, file string, variants map[string]cpu.Options, test func(*testing.T, *rig)) {
	for name, options := range variants {
		for _, options.Workers = range []int{1, 4} {
			t.Run(fmt.Sprintf("%s,workers=%d", name, options.Workers), func(t *testing.T) {
				test(t, newRig(t, file, options))
			})
		}
	}
}

var (
	bothCaptures  = map[string]cpu.Options{"by value": {}, "by pointer": {CapturesByPointer: true}}
	bothCompilers = map[string]cpu.Options{"vector": {}, "scalar": {DefaultGroupCompiler: true}}
)

func (r *rig) Write(text []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.output.Write(text)
}

func (r *rig) notice(message string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	fmt.Fprintln(&r.notices, message)
}

// take empties the output or the notices.
func (r *rig) take(text *bytes.Buffer) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	defer text.Reset()
	return text.String()
}

func (r *rig) deviceQueue(profiling bool) *core.DeviceQueue {
	queue := must(r.context.NewDeviceQueue(r.device, core.DeviceQueueOptions{Profiling: profiling}))
	r.Cleanup(queue.Release)
	return queue
}

func (r *rig) pipe(packetSize, packets int) *core.Pipe {
	pipe := must(r.context.NewPipe(uint32(packetSize), uint32(packets)))
	r.Cleanup(pipe.Release)
	return pipe
}

func line(global, local int) core.NDRange {
	return core.NDRange{Global: []uint64{uint64(global)}, Local: []uint64{uint64(local)}}
}

var oneItem = line(1, 1)

// A launch is a kernel that has been enqueued.
type launch struct {
	*core.Event
	readBack []func()
}

// wait copies the launch's buffers back to the slices that they were made from.
func (l launch) wait() error {
	err := l.Wait()
	for _, read := range l.readBack {
		read()
	}
	if err != nil {
		return l.Cause()
	}
	return nil
}

// start passes each []int32 as a buffer of its own, and each int as an int.
func (r *rig) start(name string, extent core.NDRange, arguments ...any) launch {
	kernel := must(r.program.NewKernel(name))
	defer kernel.Release()
	var l launch
	for i, argument := range arguments {
		switch value := argument.(type) {
		case int:
			check(kernel.SetValue(i, binary.NativeEndian.AppendUint32(nil, uint32(value))))
		case *core.Pipe:
			check(kernel.SetPipe(i, value))
		case *core.DeviceQueue:
			check(kernel.SetQueue(i, value))
		case []int32:
			contents := must(binary.Append(nil, binary.NativeEndian, value))
			buffer := must(r.context.NewBuffer(uint64(len(contents)), core.BufferOptions{Contents: contents}))
			check(kernel.SetBuffer(i, buffer))
			l.readBack = append(l.readBack, func() {
				defer buffer.Release()
				check(must(r.queue.Read(buffer, 0, contents, nil)).Wait())
				must(binary.Decode(contents, binary.NativeEndian, value))
			})
		}
	}
	l.Event = must(r.queue.Launch(kernel, extent, nil))
	return l
}

// run launches a kernel that must succeed, and returns how many descendants it had.
func (r *rig) run(name string, extent core.NDRange, arguments ...any) int {
	r.Helper()
	l := r.start(name, extent, arguments...)
	if err := l.wait(); err != nil {
		r.Fatalf("%s: %v", name, err)
	}
	return int(l.Children())
}

// results runs a kernel whose first parameter is a buffer of zeros, and returns what it leaves there.
func (r *rig) results(name string, extent core.NDRange, count int, arguments ...any) []int32 {
	r.Helper()
	out := make([]int32, count)
	r.run(name, extent, append([]any{out}, arguments...)...)
	return out
}

func (r *rig) expect(name string, extent core.NDRange, want []int32, arguments ...any) {
	r.Helper()
	expectEqual(r, "the results of "+name, r.results(name, extent, len(want), arguments...), want)
}

func expectEqual[T comparable](t testing.TB, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s differ (-want +got):\n%.2000s", what, gocmp.Diff(want, got))
	}
}

func expectWords(t testing.TB, text any, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(text), word) {
			t.Errorf("%q does not say %q", text, word)
		}
	}
}

func series(count int, element func(i int) int) []int32 {
	values := make([]int32, count)
	for i := range values {
		values[i] = int32(element(i))
	}
	return values
}
