package core

import (
	"slices"
	"strings"
	"sync"

	"brood/internal/contract/program"
	"brood/internal/host/headroom"
)

// Kernel is a kernel function with its arguments. A launch takes a copy of the arguments.
type Kernel struct {
	life        lifetime
	program     *Program
	description *program.Kernel
	onDevice    []*deviceKernel // by the context's slots; nil where the program is not built

	mu        sync.Mutex
	block     []byte // holds the values
	arguments []argument
}

// NewKernel makes a kernel of a built program.
func (p *Program) NewKernel(name string) (*Kernel, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	onDevice, description, err := p.findKernel(name)
	if err != nil {
		return nil, err
	}
	for _, built := range onDevice {
		if built != nil {
			built.expectLaunch()
		}
	}
	return p.attachKernel(onDevice, description)
}

// findKernel looks for a kernel in every executable. The caller holds p.mu.
func (p *Program) findKernel(name string) (onDevice []*deviceKernel, description *program.Kernel, err error) {
	onDevice = make([]*deviceKernel, len(p.context.devices))
	for slot, d := range p.context.devices {
		b := p.builds[d]
		if b == nil || b.executable == nil {
			continue
		}
		found := b.executable.kernels[name]
		if found == nil {
			return nil, nil, refuse(ErrUnknownKernel, "the program has no kernel %q; it has [%s]", name, kernelNames(b.executable.launchable))
		}
		if found.description.AutorunUnits > 0 {
			return nil, nil, refuse(ErrUnknownKernel, "%s is an autorun kernel: it starts by itself, with the first launch of another", name)
		}
		if description != nil && !slices.EqualFunc(description.Parameters, found.description.Parameters, program.Parameter.Matches) {
			return nil, nil, refuse(ErrKernelDiffers, "the parameters of %s are not the same on all devices", name)
		}
		onDevice[slot], description = found, found.description
	}
	if description == nil {
		return nil, nil, errNotBuilt
	}
	return onDevice, description, nil
}

func kernelNames(kernels []program.Kernel) string {
	names := make([]string, len(kernels))
	for i := range kernels {
		names[i] = kernels[i].Name
	}
	return strings.Join(names, ", ")
}

// attachKernel makes a kernel with no arguments set. The caller holds p.mu.
func (p *Program) attachKernel(onDevice []*deviceKernel, description *program.Kernel) (*Kernel, error) {
	if description.ArgumentBytes > maxArgumentBytes {
		return nil, refuse(ErrOutOfResources, "the arguments of %s take %d bytes, and the limit is %d; pass large values in buffers",
			description.Name, description.ArgumentBytes, maxArgumentBytes)
	}
	if err := headroom.Check(description.ArgumentBytes); err != nil {
		return nil, err
	}
	var executables []*lifetime
	for _, built := range onDevice {
		if built != nil {
			executables = append(executables, &built.executable.life)
		}
	}
	if !holdAll(executables) {
		return nil, errKernelReleased
	}
	p.kernels++
	k := &Kernel{
		program: p, description: description, onDevice: onDevice,
		block: make([]byte, description.ArgumentBytes), arguments: make([]argument, len(description.Parameters)),
	}
	k.life.begin(func(call func(func())) {
		p.mu.Lock()
		p.kernels--
		p.mu.Unlock()
		dropAll(executables, call)
	})
	return k, nil
}

var errKernelReleased = refuse(ErrNoExecutable, "the kernel has been released")

// Clone makes another kernel with the same arguments.
func (k *Kernel) Clone() (*Kernel, error) {
	k.program.mu.Lock()
	clone, err := k.program.attachKernel(k.onDevice, k.description)
	k.program.mu.Unlock()
	if err != nil {
		return nil, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	copy(clone.block, k.block)
	copy(clone.arguments, k.arguments)
	return clone, nil
}

// Description gives the kernel's name and parameters. The caller must not change it.
func (k *Kernel) Description() *program.Kernel { return k.description }

// Release ends the caller's use of the kernel. Launches that have been enqueued go on.
func (k *Kernel) Release() { k.life.release() }

func (k *Kernel) on(d *Device) (*deviceKernel, error) {
	slot, err := k.program.context.slot(d)
	if err == nil && k.onDevice[slot] == nil {
		err = refuse(ErrInvalidDevice, "the kernel's program has not been built for the device")
	}
	if err != nil {
		return nil, err
	}
	return k.onDevice[slot], nil
}

// GroupInfo tells what work-groups of a kernel need and allow on one device.
type GroupInfo struct {
	MaxSize, PreferredMultiple uint64
	// RequiredSize is zero unless the source fixes the local size.
	RequiredSize [3]uint64
	// LocalBytes includes the local buffers that have been set.
	LocalBytes, PrivateBytes uint64
	// SubGroupSize is zero on a device without sub-groups, and RequiredSubGroupSize unless the source fixes it.
	SubGroupSize, RequiredSubGroupSize uint64
	// RequiredSubGroups is zero unless the program fixes their number.
	RequiredSubGroups uint64
}

// GroupInfo describes the kernel's work-groups on a device. It generates no code, unless the
// device's limit depends on that.
func (k *Kernel) GroupInfo(d *Device) (GroupInfo, error) {
	built, err := k.on(d)
	if err != nil {
		return GroupInfo{}, err
	}
	maxSize, err := built.maxGroupSize()
	if err != nil {
		return GroupInfo{}, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return GroupInfo{
		MaxSize: maxSize, PreferredMultiple: uint64(max(d.Target.Lanes, 1)),
		RequiredSize: built.description.RequiredLocalSize,
		LocalBytes:   k.localBytes(built.description), PrivateBytes: built.description.PrivateBytes,
		SubGroupSize:         subGroupSize(built.description, d),
		RequiredSubGroupSize: built.description.RequiredSubGroupSize,
		RequiredSubGroups:    built.description.RequiredSubGroups,
	}, nil
}

// Generate makes the kernel's tuned code for any range on a device, so that no launch has to.
func (k *Kernel) Generate(d *Device) error {
	built, err := k.on(d)
	if err == nil {
		_, err = built.variants.Generic(true)
	}
	return err
}
