package core

import (
	"math"

	"brood/internal/binary"
	"brood/internal/device"
	"brood/internal/program"
)

// deviceKernel is a kernel of an executable.
type deviceKernel struct {
	executable  *executable
	description *program.Kernel
	code        *lazy[binary.Code] // the executable's, for every range
	// whole serves every range. Until some range needs that, usual does, and is generated sooner.
	whole, usual lazy[device.Kernel]
}

// loadFor makes the kernel runnable over a range, whose local size may be unknown. The caller holds the executable.
func (k *deviceKernel) loadFor(r *device.Range) (device.Kernel, error) {
	x, name := k.executable, k.description.Name
	if x.device.HasUsualRanges && isUsual(r) && k.code.value.Load() == nil {
		return k.usual.get(func() (device.Kernel, error) {
			return k.link(func() (binary.Code, error) { return x.ask(program.Generate{Kernel: name, UsualRanges: true}) })
		})
	}
	return k.load()
}

func isUsual(r *device.Range) bool {
	for i := range r.Dimensions {
		if r.Offset[i]+r.Global[i] > math.MaxInt32 {
			return false
		}
	}
	return r.Global[0] >= program.UsualWidth && (r.Local[0] == 0 || r.Local[0] >= program.UsualWidth)
}

// load makes the kernel runnable over any range. The caller holds the executable.
func (k *deviceKernel) load() (device.Kernel, error) {
	return k.whole.get(func() (device.Kernel, error) {
		return k.link(func() (binary.Code, error) { return k.executable.generate(k.description.Name) })
	})
}

func (k *deviceKernel) link(generate func() (binary.Code, error)) (device.Kernel, error) {
	loaded, err := k.executable.load()
	if err != nil {
		return nil, err
	}
	code, err := generate()
	if err != nil {
		return nil, err
	}
	kernel, err := loaded.LoadKernel(k.description, code.Bytes)
	if err != nil {
		return nil, fromDevice("loading kernel "+k.description.Name, err)
	}
	return kernel, nil
}

func (k *deviceKernel) maxGroupSize() (uint64, error) {
	x := k.executable
	if !x.device.KernelsLimitGroups {
		return x.device.MaxGroupSize, nil
	}
	if !x.life.hold() {
		return 0, errKernelReleased
	}
	defer x.life.drop(callNow)
	loaded, err := k.load()
	if err != nil {
		return 0, err
	}
	most, _ := loaded.GroupLimit()
	return most, nil
}
