package behaviour

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"brood/internal/contract/imaging"
	"brood/internal/runtime/core"
)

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
	// noticeThread is the thread that gave the last notice.
	noticeThread int
}

func newRig(t testing.TB, file string, open opener) *rig {
	r := newRigWithoutQueue(t, file, open)
	r.deviceQueue(false).MakeDefault()
	return r
}

func newRigWithoutQueue(t testing.TB, file string, open opener) *rig {
	r := newEmptyRig(t, open(t))
	if err := r.build(filepath.Join("testdata", file), "-cl-std=CL2.0 -g"); err != nil {
		t.Fatal(err)
	}
	return r
}

// newEmptyRig has no program yet. It launches on the first of its devices.
func newEmptyRig(t testing.TB, devices ...*core.Device) *rig {
	r := &rig{TB: t}
	r.context = must(core.NewContext(devices, core.ContextOptions{Compiler: compiler, Output: r, Notify: r.notice}))
	r.use(devices[0])
	return r
}

// use sends later launches to another device of the context.
func (r *rig) use(d *core.Device) {
	r.device, r.queue = d, must(r.context.NewQueue(d, core.QueueOptions{OutOfOrder: true}))
}

func (r *rig) build(path, options string) error {
	if level := r.spirvLevel(); level != "" {
		r.program = must(r.context.NewProgramFromIL(core.Source{Text: r.translate(path, options, level)}))
	} else {
		r.program = r.context.NewProgram(core.Source{Text: must(os.ReadFile(path)), FileName: path})
	}
	r.Cleanup(r.program.Release)
	return r.program.Build(nil, options)
}

func (r *rig) Write(text []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.output.Write(text)
}

func (r *rig) notice(message string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	fmt.Fprintln(&r.notices, message)
	r.noticeThread = unix.Gettid()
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

// localBytes is the size of a local buffer, as an argument.
type localBytes uint64

func (r *rig) start(name string, extent core.NDRange, arguments ...any) launch {
	return must(r.tryStart(name, extent, arguments...))
}

// tryStart passes each []int32 as a buffer of its own, and each int as an int.
func (r *rig) tryStart(name string, extent core.NDRange, arguments ...any) (l launch, err error) {
	kernel := must(r.program.NewKernel(name))
	defer kernel.Release()
	for i, argument := range arguments {
		switch value := argument.(type) {
		case int:
			check(kernel.SetValue(i, binary.NativeEndian.AppendUint32(nil, uint32(value))))
		case []byte:
			check(kernel.SetValue(i, value))
		case localBytes:
			check(kernel.SetLocal(i, uint64(value)))
		case *core.Pipe:
			check(kernel.SetPipe(i, value))
		case *core.DeviceQueue:
			check(kernel.SetQueue(i, value))
		case *core.Buffer:
			check(kernel.SetBuffer(i, value))
		case *core.Image:
			check(kernel.SetImage(i, value))
		case imaging.Sampler:
			check(kernel.SetSampler(i, value))
		case []int32:
			buffer := r.newBuffer(value)
			check(kernel.SetBuffer(i, buffer))
			l.readBack = append(l.readBack, func() {
				defer buffer.Release()
				copy(value, r.read(buffer))
			})
		}
	}
	l.Event, err = r.queue.Launch(kernel, extent, nil)
	return l, err
}

func (r *rig) newBuffer(words []int32) *core.Buffer {
	contents := must(binary.Append(nil, binary.NativeEndian, words))
	return must(r.context.NewBuffer(uint64(len(contents)), core.BufferOptions{Contents: contents}))
}

// buffer lasts as long as the test.
func (r *rig) buffer(words []int32) *core.Buffer {
	buffer := r.newBuffer(words)
	r.Cleanup(buffer.Release)
	return buffer
}

func (r *rig) read(buffer *core.Buffer) []int32 {
	contents, words := make([]byte, buffer.Size()), make([]int32, buffer.Size()/4)
	check(must(r.queue.Read(buffer, 0, contents, nil)).Wait())
	must(binary.Decode(contents, binary.NativeEndian, words))
	return words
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
		t.Errorf("%s differ (-want +got):\n%.2000s", what, cmp.Diff(want, got))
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
