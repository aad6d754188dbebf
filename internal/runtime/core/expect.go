package core

import "brood/internal/device"

// A device hears which kernels of a new program may soon be launched, so that idle cores can make their code.

// maxKernelsAllExpected is the most kernels of a program that is unlikely to be a library, of which few are used.
const maxKernelsAllExpected = 8

func (x *executable) expectKernels() {
	if x.isNew && len(x.launchable) <= maxKernelsAllExpected {
		for i := range x.launchable {
			x.kernels[x.launchable[i].Name].variants.Expect(device.ProgramWasBuilt)
		}
	}
}

// expectLaunch is for a kernel that the host has created. One that takes them in the order of the source will likely go on so.
func (k *deviceKernel) expectLaunch() {
	x := k.executable
	if !x.isNew {
		return
	}
	k.wasCreated.Store(true)
	k.variants.Expect(device.KernelWasCreated)
	if k.position == 0 || k.position >= len(x.launchable)-1 {
		return
	}
	before, next := x.kernels[x.launchable[k.position-1].Name], x.kernels[x.launchable[k.position+1].Name]
	if before.wasCreated.Load() && !next.wasCreated.Load() {
		next.variants.Expect(device.KernelIsNext)
	}
}
