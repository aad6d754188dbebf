package core

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"brood/internal/contract/program"
	"brood/internal/device"
)

// launched runs a kernel and returns what the device was given, or nil if it was given nothing.
func (b *bench) launched(kernel *Kernel, r NDRange) (given *device.Launch) {
	b.run = func(launch *device.Launch) error {
		kept := *launch // which is the core's again once it is done
		kept.Arguments, given = bytes.Clone(launch.Arguments), &kept
		return nil
	}
	check(must(b.queue.Launch(kernel, r, nil)).Wait())
	return given
}

func TestRanges(t *testing.T) {
	type sizes = []uint64
	free, uniform := program.Kernel{}, program.Kernel{UniformGroups: true}
	fixed := program.Kernel{RequiredLocalSize: [3]uint64{4, 2, 1}}
	for _, c := range []struct {
		name   string
		kernel program.Kernel
		given  NDRange
		local  [3]uint64 // zero if nothing runs
		err    error
	}{
		{"chosen", free, NDRange{Global: sizes{10}}, [3]uint64{7, 1, 1}, nil},
		{"non-uniform", free, NDRange{Global: sizes{10, 1}, Local: sizes{4, 2}}, [3]uint64{4, 2, 1}, nil},
		{"required", fixed, NDRange{Global: sizes{8, 8}}, [3]uint64{4, 2, 1}, nil},
		{"empty", uniform, NDRange{Global: sizes{5, 0}, Local: sizes{2, 2}}, [3]uint64{}, nil},
		{"not uniform", uniform, NDRange{Global: sizes{10}, Local: sizes{4}}, [3]uint64{}, ErrInvalidGroupSize},
		{"not as required", fixed, NDRange{Global: sizes{8}, Local: sizes{4}}, [3]uint64{}, ErrInvalidGroupSize},
		{"empty group", uniform, NDRange{Global: sizes{8}, Local: sizes{0}}, [3]uint64{}, ErrInvalidGroupSize},
		{"large group", free, NDRange{Global: sizes{8, 8}, Local: sizes{1 << 63, 2}}, [3]uint64{}, ErrInvalidGroupSize},
		{"no dimensions", free, NDRange{}, [3]uint64{}, ErrInvalidDimensions},
		{"mixed dimensions", free, NDRange{Global: sizes{8}, Local: sizes{1, 1}}, [3]uint64{}, ErrInvalidDimensions},
		{"offset overflows", free, NDRange{Global: sizes{2}, Offset: sizes{math.MaxUint64}}, [3]uint64{}, ErrInvalidOffset},
		{"size overflows", free, NDRange{Global: sizes{1 << 32, 1 << 32}}, [3]uint64{}, ErrInvalidGlobalSize},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t)
			b.compiler.kernel = c.kernel
			var local [3]uint64
			b.run = func(launch *device.Launch) error { local = launch.Range.Local; return nil }
			expectError(t, errorOf(b.queue.Launch(b.kernel(), c.given, nil)), c.err)
			check(b.queue.Finish())
			expectEqual(t, "the local size", local, c.local)
		})
	}
}

func TestLaunchAndCloneCopyTheArguments(t *testing.T) {
	b := newBench(t)
	kernel, gate := b.kernel(program.Value, program.LocalBuffer, program.ConstantBuffer), b.context.NewUserEvent()
	check(kernel.SetValue(0, []byte("original")))
	check(kernel.SetLocal(1, 100))
	check(kernel.SetBuffer(2, nil))
	clone := must(kernel.Clone())
	defer clone.Release()
	var seen []string
	b.run = func(launch *device.Launch) error {
		seen = append(seen, string(launch.Arguments[:8]))
		expectEqual(t, "the local size and null pointer", [2]uint64{word(launch, 1), word(launch, 2)}, [2]uint64{100, 0})
		return nil
	}
	must(b.queue.Launch(kernel, oneItem, []*Event{gate}))
	check(kernel.SetValue(0, []byte("replaced")))
	must(b.queue.Launch(kernel, oneItem, nil))
	must(b.queue.Launch(clone, oneItem, nil))
	check(gate.Resolve(nil))
	check(b.queue.Finish())
	expectEqual(t, "the values", strings.Join(seen, " "), "original replaced original")
	expectEqual(t, "the local memory", must(clone.GroupInfo(b.queue.device)).LocalBytes, 100)
}

func TestBadArguments(t *testing.T) {
	b := newBench(t)
	kernel, buffer := b.kernel(program.Value, program.LocalBuffer, program.GlobalBuffer), b.buffer("x")
	launch := func() error { return errorOf(b.queue.Launch(kernel, oneItem, nil)) }
	expectError(t, kernel.SetValue(3, nil), ErrArgumentIndex)
	expectError(t, kernel.SetValue(0, []byte("four")), ErrArgumentSize)
	expectError(t, kernel.SetBuffer(0, buffer), ErrArgumentValue)
	expectError(t, kernel.SetBuffer(2, newBench(t).buffer("x")), ErrInvalidContext)
	expectError(t, launch(), ErrArgumentsMissing)

	check(kernel.SetValue(0, make([]byte, 8)))
	check(kernel.SetBuffer(2, buffer))
	check(kernel.SetLocal(1, math.MaxUint64))
	expectError(t, launch(), ErrOutOfResources)
	check(kernel.SetLocal(1, 1))
	buffer.Release()
	expectError(t, launch(), ErrArgumentsMissing)
}

func TestPipeOfAnotherPacketSizeIsRefused(t *testing.T) {
	b := newBench(t)
	pipe := must(b.context.NewPipe(12, 1))
	defer pipe.Release()
	err := b.kernel(program.Pipe).SetPipe(0, pipe)
	expectError(t, err, ErrArgumentValue)
	if !strings.Contains(err.Error(), "of 4 bytes") || !strings.Contains(err.Error(), "of 12") {
		t.Errorf("%q does not give both sizes", err)
	}
}

func TestDefaultQueueCanBeReplaced(t *testing.T) {
	b := newBench(t)
	d, kernel := b.queue.device, b.kernel(program.DeviceQueue)
	expectError(t, errorOf(b.context.NewDeviceQueue(d, DeviceQueueOptions{Size: 201})), ErrInvalidQueueSize)
	first := must(b.context.NewDeviceQueue(d, DeviceQueueOptions{}))
	second := must(b.context.NewDeviceQueue(d, DeviceQueueOptions{}))
	defer first.Release()
	expectEqual(t, "the size", first.Options().Size, d.PreferredQueueBytes)
	check(kernel.SetQueue(0, first))
	for _, queue := range []*DeviceQueue{first, second} {
		queue.MakeDefault()
		given := b.launched(kernel, oneItem)
		expectEqual(t, "the default queue", given.DefaultQueue, queue.object)
		expectEqual(t, "the argument", word(given, 0), first.object.Address())
	}
	second.Release()
	expectEqual(t, "the default queue", b.launched(kernel, oneItem).DefaultQueue, nil)
}
