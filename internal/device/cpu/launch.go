package cpu

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu/native"
	"brood/internal/host/affinity"
)

const (
	// briefLaunch is how much work is done sooner by one worker than by waking another.
	briefLaunch = 8 * time.Microsecond
	// shortLaunch is how much is over too soon for a worker to step aside within it.
	shortLaunch = 20 * time.Millisecond
	// instantLaunch is how much is done sooner by the thread that starts it than by any worker.
	instantLaunch = 2 * time.Microsecond
	// maxInstantItems bounds the cost of a wrong guess, since that thread then runs them all.
	maxInstantItems = 4096
)

// A flight is a launch that has started and is not yet done.
type flight struct {
	launch *device.Launch
	kernel *kernel
	// successor is nil unless the kernel stands in for it.
	successor device.Successor
	items     uint64
	done      func(device.Result)
	// instance is the tracer's number for it.
	instance int
	// inspection is nil unless the kernel is checked.
	inspection *inspection
}

// addressIn reads an argument that is an object.
func (f flight) addressIn(parameter program.Parameter) uint64 {
	return binary.NativeEndian.Uint64(f.launch.Arguments[parameter.Offset:])
}

// flights gives each flight a ticket that native code can hold.
type flights struct {
	// count includes those whose outcome is being delivered.
	count atomic.Int64

	mutex sync.Mutex
	slots []flight
	free  []uint64
}

func (f *flights) add(next flight) (ticket uint64) {
	f.count.Add(1)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.free) == 0 {
		ticket, f.slots = uint64(len(f.slots)), append(f.slots, flight{})
	} else {
		ticket, f.free = f.free[len(f.free)-1], f.free[:len(f.free)-1]
	}
	f.slots[ticket], next.launch.Ticket = next, ticket
	return ticket
}

func (f *flights) take(ticket uint64) flight {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	taken := f.slots[ticket]
	f.slots[ticket], f.free = flight{}, append(f.free, ticket)
	return taken
}

// Start implements device.Runner.
func (d *Device) Start(launch *device.Launch, done func(device.Result)) {
	code, successor := codeOf(launch), launch.Successor
	k, items, err := check(code, launch)
	if err != nil {
		now := device.Now()
		go done(device.Result{Err: err, Started: now, Ended: now})
		return
	}
	d.startWorkers.Do(func() {
		for slot := range d.description.ComputeUnits {
			d.workers.Go(func() {
				affinity.Unbind()
				d.pool.Work(slot, d.deliver)
			})
		}
	})
	f, arguments := flight{launch: launch, kernel: k, successor: successor, items: items, done: done}, launch.Arguments
	if successor != nil {
		successor.Begin()
	}
	if k.checks != nil {
		f.inspection, arguments = d.inspect(f)
	}
	if d.tracer != nil {
		f.instance = d.tracer.stages.begin(f)
		arguments = k.code.TagArguments(arguments, f.instance)
	}
	request := native.Request{
		Ticket:       d.flights.add(f),
		Kernel:       k.code,
		Range:        &launch.Range,
		Arguments:    arguments,
		LocalOffsets: k.localOffsets,
		Place:        launch.Place,
		Brief:        k.takesUnder(briefLaunch, items),
	}
	if successor != nil && k.code.IsQuick() && k.takesUnder(shortLaunch, items) {
		_, request.LeavesCore = successor.State()
	}
	if launch.DefaultQueue != nil {
		request.DefaultQueue = launch.DefaultQueue.Address()
	}
	if k.checks != nil && f.inspection == nil || !d.pool.Start(&request) {
		now := device.Now()
		go d.deliver(native.Outcome{Ticket: request.Ticket, Started: now, Ended: now, Failure: native.NoMemory, FailedKernel: k.name})
	} else if successor != nil {
		if better, isBeingMade := successor.State(); better != nil && better != code || isBeingMade {
			d.offer()
		}
	}
}

// RunHere implements device.Quick.
func (d *Device) RunHere(launch *device.Launch) (result device.Result, ran bool) {
	code, successor := codeOf(launch), launch.Successor
	k, items, err := check(code, launch)
	if err != nil || !k.code.IsStraight() || items > maxInstantItems || !k.takesUnder(instantLaunch, items) || d.tracer != nil || k.checks != nil {
		return result, false
	}
	if successor != nil {
		successor.Begin()
		defer successor.End()
	}
	var outcome native.Outcome
	if !d.pool.Run(&native.Request{Kernel: k.code, Range: &launch.Range, Arguments: launch.Arguments, LocalOffsets: k.localOffsets}, &outcome) {
		return result, false
	}
	k.remember(items, outcome.Ended-outcome.Started)
	return d.result(flight{launch: launch, kernel: k}, &outcome), true
}

// Help implements device.Runner.
func (d *Device) Help(awaited device.Awaited, finished func() bool) (displaced bool) {
	over := func() bool { return finished() || d.flights.count.Load() == 0 }
	return !over() && d.pool.Help(awaited, over, d.deliver)
}

// check refuses what native code could not run safely, and counts the work-items.
func check(code device.Kernel, launch *device.Launch) (k *kernel, items uint64, err error) {
	k, ok := code.(*kernel)
	if !ok {
		return nil, 0, errors.New("the kernel was not loaded on the CPU")
	}
	if items, ok = product(&launch.Range.Global, math.MaxInt64); !ok {
		return nil, 0, fmt.Errorf("kernel %s cannot run with the global size %v", k.name, launch.Range.Global)
	}
	if _, ok = product(&launch.Range.Local, native.MaxGroupSize); !ok {
		return nil, 0, fmt.Errorf("kernel %s cannot run with the local size %v: a group has from 1 to %d items", k.name, launch.Range.Local, native.MaxGroupSize)
	}
	if uint64(len(launch.Arguments)) < k.argumentBytes {
		return nil, 0, fmt.Errorf("kernel %s takes %d bytes of arguments, not %d", k.name, k.argumentBytes, len(launch.Arguments))
	}
	localBytes := k.localBytes
	for _, offset := range k.localOffsets {
		localBytes += min(binary.NativeEndian.Uint64(launch.Arguments[offset:]), math.MaxUint32)
	}
	if localBytes > native.MaxLocalBytes {
		return nil, 0, fmt.Errorf("kernel %s needs %d bytes of local memory, and the device has %d: %w", k.name, localBytes, native.MaxLocalBytes, device.ErrOutOfMemory)
	}
	return k, items, nil
}

// product multiplies sizes, and tells whether the result is from 1 to most.
func product(sizes *[3]uint64, limit uint64) (uint64, bool) {
	result := uint64(1)
	for _, size := range sizes {
		high, low := bits.Mul64(result, size)
		if high != 0 || low == 0 || low > limit {
			return 0, false
		}
		result = low
	}
	return result, true
}

// takesUnder guesses from earlier launches. A brief one is shared out as soon as it turns out to be longer.
func (k *kernel) takesUnder(limit time.Duration, items uint64) bool {
	each := k.itemPicoseconds.Load()
	return each != 0 && items <= math.MaxUint32 && items*uint64(each) <= uint64(limit)*1000
}

// remember lets the guess rise only step by step, as a launch may have been interrupted or cold.
func (k *kernel) remember(items uint64, work time.Duration) {
	const growth, maxDiscount = 2, 16
	each := min(uint64(work)*1000/items+1, math.MaxUint32)
	if before := uint64(k.itemPicoseconds.Load()); before != 0 {
		each = min(each, max(growth*before, each/maxDiscount))
	}
	k.itemPicoseconds.Store(uint32(each))
}
