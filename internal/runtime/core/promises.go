package core

import (
	"cmp"
	"slices"

	"brood/internal/contract/program"
)

// boundArguments is the device.Arguments of a kernel on a queue's device.
type boundArguments struct {
	kernel *Kernel
	queue  *Queue
	// imageModes is empty unless there is an image. It is taken with the arguments, so that the two agree.
	imageModes []uint32
	// largestLocal is taken so too.
	largestLocal uint64
}

func (a *boundArguments) ImageModes() []uint32 { return a.imageModes }

func (a *boundArguments) LargestLocalBuffer() uint64 { return a.largestLocal }

// note needs the kernel's lock.
func (a *boundArguments) note(arguments []argument) {
	hasImages := false
	for i := range arguments {
		a.largestLocal, hasImages = max(a.largestLocal, arguments[i].localBytes), hasImages || arguments[i].image != nil
	}
	if !hasImages {
		return
	}
	for i := range arguments {
		mode := uint32(arguments[i].sampler)
		if image := arguments[i].image; image != nil {
			mode = image.mode()
		}
		a.imageModes = append(a.imageModes, mode)
	}
}

// BufferPromises takes it that a pointer to shared virtual memory can lead anywhere.
func (a *boundArguments) BufferPromises() program.BufferPromises {
	k, q := a.kernel, a.queue
	k.mu.Lock()
	defer k.mu.Unlock()
	kept := program.UsualBuffers
	type extent struct{ start, end uint64 }
	extents := make([]extent, 0, 16) // which stays on the stack
	for i := range k.arguments {
		switch argument := &k.arguments[i]; {
		case argument.shared != 0:
			return 0
		case argument.buffer != nil && q.holdBuffer(argument.buffer) == nil:
			start := argument.buffer.addressFor(q)
			extents = append(extents, extent{start, start + argument.buffer.size})
			argument.buffer.life.drop(callNow)
			if argument.buffer.size > program.MaxSmallBufferBytes {
				kept = program.SeparateBuffers
			}
		}
	}
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(extents); i++ {
		if extents[i].start < extents[i-1].end {
			return kept &^ program.SeparateBuffers
		}
	}
	return kept
}
