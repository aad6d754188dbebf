package driver_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"

	"brood/test/standin/driver"
	"brood/test/standin/machine"
)

const header = ".version 6.3\n.target sm_70\n.address_size 64\n"

const store = header + `.entry k(.param .u64 out) { .reg .b64 %d; ld.param.b64 %d, [out]; st.global.b8 [%d], 7; }`

var usual = driver.Options{Version: 12040, Capability: 80, MemoryBytes: 1 << 20}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func expect(t *testing.T, want driver.Code, err error) {
	t.Helper()
	got := driver.Success
	if failure, failed := errors.AsType[*driver.Error](err); failed {
		got = failure.Code
	}
	if got != want {
		t.Errorf("got %v, want %s", err, want.Name())
	}
}

// start returns a thread with a current context.
func start(t *testing.T, options driver.Options) (*driver.Thread, driver.Handle) {
	thread := driver.New(options).Thread(1)
	expect(t, driver.Success, thread.Init(0))
	return thread, must(thread.CreateContext(0))
}

func kernel(thread *driver.Thread, text string) driver.Handle {
	return must(thread.Function(must(thread.LoadModule(text)), "k"))
}

func words(values ...uint64) driver.Arguments {
	return func([]machine.Parameter, uint64) ([]byte, error) {
		return binary.Append(nil, binary.LittleEndian, values)
	}
}

func shape(blocks, threads [3]int, shared uint64) machine.Launch {
	return machine.Launch{Blocks: blocks, Threads: threads, DynamicShared: shared}
}

var one = [3]int{1, 1, 1}

func TestNothingWorksBeforeInit(t *testing.T) {
	thread := driver.New(driver.Options{NoDevice: true}).Thread(1)
	expect(t, driver.NoDevice, thread.Init(0))
	expect(t, driver.NotInitialized, errorOf(thread.CreateContext(0)))
}

func TestContextsAreCurrentForOneThread(t *testing.T) {
	first, context := start(t, usual)
	stream, other := must(first.CreateStream(1)), first.Thread(2)
	expect(t, driver.InvalidContext, errorOf(other.Allocate(1)))
	expect(t, driver.Success, other.PushContext(context))
	expect(t, driver.Success, other.Synchronize(stream))
	must(other.CreateContext(0))
	expect(t, driver.InvalidHandle, other.Synchronize(stream))
	must(other.PopContext())
	expect(t, driver.Success, first.DestroyContext(context))
	expect(t, driver.InvalidContext, errorOf(first.PopContext()))
	expect(t, driver.ContextIsDestroyed, other.Synchronize(stream))
}

func TestMemoryHasBounds(t *testing.T) {
	thread, _ := start(t, usual)
	address := must(thread.Allocate(1 << 19))
	expect(t, driver.OutOfMemory, errorOf(thread.Allocate(1<<19+1)))
	expect(t, driver.InvalidValue, thread.Fill(address+1, 0, 1<<19, 0))
	expect(t, driver.InvalidValue, thread.CopyOnDevice(address, address+1, 2, 0))
	expect(t, driver.InvalidValue, thread.CopyToDevice(address, driver.Host{Address: address, Bytes: []byte{0}}, 0))
	expect(t, driver.InvalidValue, thread.Free(address+1, false))
	expect(t, driver.InvalidValue, thread.Free(address, true))
	expect(t, driver.Success, thread.Free(address, false))
	expect(t, driver.InvalidValue, thread.Free(address, false))
	must(thread.Allocate(1 << 20))
}

func TestWorkIsDoneOnlyWhenItsStreamIsAwaited(t *testing.T) {
	thread, _ := start(t, usual)
	stream, address := must(thread.CreateStream(1)), must(thread.Allocate(1))
	pinned := driver.Host{Address: 0x1000, Bytes: []byte{0}}
	expect(t, driver.Success, errors.Join(
		thread.Pin(pinned, nil),
		thread.Launch(kernel(thread, store), shape(one, one, 0), words(address), stream),
		thread.CopyToHost(pinned, address, stream),
		thread.Synchronize(0),
	))
	before := pinned.Bytes[0]
	expect(t, driver.Success, thread.Synchronize(stream))
	if after := pinned.Bytes[0]; before != 0 || after != 7 {
		t.Errorf("the host saw %d and then %d, want 0 and then 7", before, after)
	}
}

func TestFaultsAreFinal(t *testing.T) {
	thread, context := start(t, usual)
	address := must(thread.Allocate(1))
	expect(t, driver.Success, thread.Launch(kernel(thread, store), shape(one, one, 0), words(address), 0))
	expect(t, driver.Success, thread.Free(address, false))
	expect(t, driver.IllegalAddress, thread.Synchronize(0))
	expect(t, driver.IllegalAddress, errorOf(thread.Allocate(1)))
	expect(t, driver.Success, thread.DestroyContext(context))
	expect(t, driver.IllegalAddress, errorOf(thread.CreateContext(0)))
}

func TestLaunchesAreHeldToTheLimits(t *testing.T) {
	thread, _ := start(t, usual)
	k := kernel(thread, store)
	for _, launch := range []machine.Launch{
		shape([3]int{0, 1, 1}, one, 0), shape([3]int{1, 65536, 1}, one, 0),
		shape(one, [3]int{1, 1, 65}, 0), shape(one, [3]int{33, 32, 1}, 0), shape(one, one, 48<<10+1),
	} {
		expect(t, driver.InvalidValue, thread.Launch(k, launch, words(0), 0))
	}
	expect(t, driver.LaunchOutOfResources, thread.Launch(k, shape(one, one, 0), words(0, 0), 0))
	expect(t, driver.InvalidValue, thread.SetFunctionAttribute(k, 8, 1<<20))
	expect(t, driver.Success, thread.SetFunctionAttribute(k, 8, 64<<10))
	expect(t, driver.Success, thread.Launch(k, shape(one, one, 64<<10), words(0), 0))
}

func TestRegistersLimitTheThreads(t *testing.T) {
	var loads, stores strings.Builder
	for i := range 128 {
		fmt.Fprintf(&loads, "ld.b32 %%r%d, [0];", i)
		fmt.Fprintf(&stores, "st.b32 [0], %%r%d;", i)
	}
	thread, _ := start(t, usual)
	k := kernel(thread, header+".entry k() { .reg .b32 %r<128>;"+loads.String()+stores.String()+"}")
	if limit := must(thread.FunctionAttribute(0, k)); limit != 512 {
		t.Errorf("a block may have %d threads of 128 registers", limit)
	}
	expect(t, driver.LaunchOutOfResources, thread.Launch(k, shape(one, [3]int{513, 1, 1}, 0), words(), 0))
}

func TestModulesMustSuitTheDriverAndTheGPU(t *testing.T) {
	thread, _ := start(t, driver.Options{Version: 11040, Capability: 75})
	for text, want := range map[string]driver.Code{
		".version 7.4\n.target sm_75\n.address_size 64":     driver.Success,
		".version 7.5\n.target sm_75\n.address_size 64":     driver.UnsupportedPTX,
		".version 7.4\n.target sm_80\n.address_size 64":     driver.InvalidPTX,
		".version 6.0\n.target sm_75\n.address_size 64":     driver.InvalidPTX,
		header + ".entry k() { .shared .b8 large[49153]; }": driver.InvalidPTX,
		header + ".entry k(.param .b8 large[4097]) {}":      driver.InvalidPTX,
		"\x7fELF": driver.NoBinaryForGPU,
	} {
		expect(t, want, errorOf(thread.LoadModule(text)))
	}
}
