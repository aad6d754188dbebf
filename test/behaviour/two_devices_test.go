package behaviour

import (
	"errors"
	"testing"

	"brood/internal/contract/program"
	"brood/internal/runtime/core"
)

// eachPair runs a test in a context of the CPU and the GPU, with either of them first.
func eachPair(t *testing.T, test func(r *rig, first, second *core.Device)) {
	gpu, processor := plainGPU(t), anyCPU(t)
	for name, devices := range map[string][]*core.Device{"gpu first": {gpu, processor}, "cpu first": {processor, gpu}} {
		t.Run(name, func(t *testing.T) {
			r := newEmptyRig(t, devices...)
			check(r.build("testdata/two_devices.cl", "-cl-std=CL2.0"))
			for _, d := range []*core.Device{devices[1], devices[0]} {
				r.use(d)
				r.deviceQueue(false).MakeDefault()
			}
			test(r, devices[0], devices[1])
		})
	}
}

func TestBufferFollowsItsLaunchesBetweenDevices(t *testing.T) {
	eachPair(t, func(r *rig, first, second *core.Device) {
		const count = 256
		numbers := r.buffer(series(count, func(i int) int { return i }))
		upperHalf := must(numbers.NewSubBuffer(4*count/2, 4*count/2))
		defer upperHalf.Release()
		r.run("append_digit", line(count, 64), numbers, 1)
		r.use(second)
		r.run("append_digit", line(count/2, 64), upperHalf, 2)
		r.use(first)
		r.run("append_digit", line(count, 64), numbers, 3)
		r.use(second)
		expectEqual(r, "the numbers", r.read(numbers), series(count, func(i int) int {
			if i < count/2 {
				return i*100 + 13
			}
			return i*1000 + 123
		}))
	})
}

func TestHostMemorySeesWhatEitherDeviceWrote(t *testing.T) {
	eachPair(t, func(r *rig, first, second *core.Device) {
		host := []byte{1, 0, 0, 0}
		number := must(r.context.NewBuffer(4, core.BufferOptions{Host: host}))
		defer number.Release()
		for _, d := range []*core.Device{first, second} {
			r.use(d)
			r.run("append_digit", oneItem, number, 2)
		}
		r.use(first)
		view, mapped, err := r.queue.Map(number, 0, 4, program.ReadOnly, nil)
		check(errors.Join(err, mapped.Wait()))
		expectEqual(r, "the host's bytes", host, []byte{122, 0, 0, 0})
		check(must(r.queue.Unmap(number, &view[0], nil)).Wait())
	})
}

func TestPipeKeepsItsPacketsInOrderBetweenDevices(t *testing.T) {
	eachPair(t, func(r *rig, first, second *core.Device) {
		pipe := r.pipe(4, 5)
		r.run("put", oneItem, pipe, 0, 4)
		r.expect("take", oneItem, []int32{0, 1, 2}, pipe, 3)
		r.run("put", oneItem, pipe, 4, 3) // which wraps around
		r.use(second)
		r.expect("take", oneItem, []int32{3, 4}, pipe, 2)
		r.run("put", oneItem, pipe, 7, 9) // of which three fit
		r.use(first)
		r.expect("take", oneItem, []int32{5, 6, 7, 8, 9, -1}, pipe, 6)
	})
}

func TestEachDeviceHasItsOwnVariables(t *testing.T) {
	eachPair(t, func(r *rig, first, second *core.Device) {
		r.expect("count_launches", oneItem, []int32{1})
		r.use(second)
		r.expect("count_launches", oneItem, []int32{1})
		r.use(first)
		r.expect("count_launches", oneItem, []int32{2})
	})
}

func TestBinaryOfEachDeviceRunsAgain(t *testing.T) {
	eachPair(t, func(r *rig, first, second *core.Device) {
		binaries := [][]byte{must(r.program.Binary(first)), must(r.program.Binary(second))}
		r.program = must(r.context.NewProgramFromBinaries([]*core.Device{first, second}, binaries))
		defer r.program.Release()
		check(r.program.Build(nil, ""))
		for _, d := range []*core.Device{first, second} {
			r.use(d)
			r.expect("append_digit", oneItem, []int32{5}, 5)
		}
	})
}
