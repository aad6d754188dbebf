package core

import (
	"fmt"
	"maps"
	"testing"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/toolchain/binary"
)

// listener is a device that notes the last sign for each kernel.
type listener struct {
	model
	signs map[string]device.Sign
}

type listening struct {
	device.Variants
	name  string
	signs map[string]device.Sign
}

func (l *listener) NewVariants(kernel *program.Kernel, _ device.Builder) device.Variants {
	return listening{name: kernel.Name, signs: l.signs}
}

func (l listening) Expect(sign device.Sign) { l.signs[l.name] = sign }

func TestTheNextKernelIsExpectedOfAHostThatGoesInOrder(t *testing.T) {
	d, linked := &listener{signs: map[string]device.Sign{}}, &binary.Program{}
	for i := range 20 {
		linked.Kernels = append(linked.Kernels, program.Kernel{Name: fmt.Sprint(i)})
	}
	x, want := newExecutable(nil, NewDevice(d), linked, true), map[string]device.Sign{"5": device.KernelIsNext}
	for _, name := range []string{"3", "4", "0", "12", "10", "11", "18", "19"} {
		x.kernels[name].expectLaunch()
		want[name] = device.KernelWasCreated
	}
	if !maps.Equal(d.signs, want) {
		t.Errorf("the signs are %v, want %v", d.signs, want)
	}
}
