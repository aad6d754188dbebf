package core

import (
	"brood/internal/contract/program"
	"brood/internal/device"
)

// Forecast is how a launch would run once it has its tuned code, if its buffers are the usual ones.
type Forecast struct {
	// Range has the local size that the device chooses, if none was given.
	Range device.Range
	// GroupSize is the local size, unless the device joins groups that the kernel cannot tell apart.
	GroupSize [3]uint64
	device.Choice
}

// usualArguments are what a forecast assumes.
type usualArguments struct{ imageModes []uint32 }

func (a usualArguments) ImageModes() []uint32 { return a.imageModes }

func (usualArguments) BufferPromises() program.BufferPromises { return program.UsualBuffers }

func (usualArguments) LargestLocalBuffer() uint64 { return 0 }

// Forecast takes a kernel through the steps of a launch, up to its start. So it counts as one for the variants
// of later launches. An autorun kernel has a range of its own, and ignores this one.
func (p *Program) Forecast(d *Device, name string, r NDRange, imageModes []uint32) (Forecast, error) {
	b, err := p.snapshot(d)
	if err != nil {
		return Forecast{}, err
	}
	if b.executable == nil || !b.executable.life.hold() {
		return Forecast{}, errNotBuilt
	}
	defer b.executable.life.drop(callNow)
	k := b.executable.kernels[name]
	if k == nil {
		return Forecast{}, refuse(ErrUnknownKernel, "the program has no kernel %q", name)
	}
	var l launch
	if k.description.AutorunUnits > 0 {
		r = k.autorunRange()
	}
	if err := r.expand(&l.Range, k.description, d); err != nil {
		return Forecast{}, err
	}
	if volume(l.Range.Global) == 0 {
		return Forecast{}, refuse(ErrInvalidGlobalSize, "%v has no work-items, so no code runs", r.Global)
	}
	choice, err := k.variants.Forecast(&l.Launch, usualArguments{imageModes})
	if err == nil {
		err = l.checkGroupSize(k)
	}
	if err != nil {
		return Forecast{}, err
	}
	f := Forecast{Range: l.Range, GroupSize: l.Range.Local, Choice: choice}
	if joiner, ok := l.Kernel.(device.GroupJoiner); ok {
		f.GroupSize = joiner.GroupSize(&l.Range)
	}
	return f, nil
}
