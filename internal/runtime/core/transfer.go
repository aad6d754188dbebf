package core

import (
	"math/bits"
	"runtime/debug"
	"slices"

	"brood/internal/device"
	"brood/internal/host/rescue"
)

// Host memory that is given to a command must stay valid until the command ends.

// inPlaceBytes is the size up to which a transfer costs less than handing it to a goroutine.
const inPlaceBytes = 256 << 10

// transfer is work that the host's processor does.
type transfer struct {
	size uint64
	do   func() error
}

func (t transfer) start(e *Event) (ended bool, err error) {
	if t.size <= inPlaceBytes {
		return true, t.run()
	}
	go func() { e.finish(t.run()) }()
	return false, nil
}

// begin does at once a small transfer that has nothing ahead of it. Any other is left to whoever waits for it.
func (t transfer) begin(e *Event, s device.Stream) (rest func() device.Result, err error) {
	if t.size <= inPlaceBytes && e.passage.isFirst {
		return nil, t.run()
	}
	return func() (result device.Result) {
		if result.Err = s.Wait(); result.Err == nil {
			result.Started, result.Err, result.Ended = device.Now(), t.run(), device.Now()
		}
		return result
	}, nil
}

func (transfer) conclude(result device.Result) error { return result.Err }

// run fails the command, and not the process, if the host's memory has gone.
func (t transfer) run() (err error) {
	defer rescue.Into(&err)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	return t.do()
}

func (q *Queue) enqueueTransfer(w work, after []*Event, buffers ...*Buffer) (*Event, error) {
	uses := make([]*lifetime, len(buffers))
	for i, b := range buffers {
		if err := q.holdBuffer(b); err != nil {
			dropAll(uses[:i], callNow)
			return nil, err
		}
		uses[i] = &b.life
	}
	return q.enqueue(command{work: w, uses: uses}, after)
}

// holdBuffer adds a user to a buffer that the queue may use.
func (q *Queue) holdBuffer(b *Buffer) error {
	if b.context != q.context {
		return errForeignBuffer
	}
	if !b.life.hold() {
		return errBufferReleased
	}
	err := b.storage.provide(q)
	if err != nil {
		b.life.drop(callNow)
	}
	return err
}

// Read copies from a buffer into host memory.
func (q *Queue) Read(b *Buffer, offset uint64, into []byte, after []*Event) (*Event, error) {
	if err := b.checkRange(offset, uint64(len(into))); err != nil {
		return nil, err
	}
	return q.enqueueMove(b.reading(offset, into), after)
}

// Write copies from host memory into a buffer.
func (q *Queue) Write(b *Buffer, offset uint64, from []byte, after []*Event) (*Event, error) {
	if err := b.checkRange(offset, uint64(len(from))); err != nil {
		return nil, err
	}
	return q.enqueueMove(b.writing(offset, from), after)
}

// maxPatternBytes is the size of the largest OpenCL type.
const maxPatternBytes = 128

func checkPattern(pattern []byte, offset, size uint64) error {
	length := uint64(len(pattern))
	if bits.OnesCount64(length) != 1 || length > maxPatternBytes {
		return refuse(ErrInvalidValue, "a pattern of %d bytes is not a power of two up to %d", length, maxPatternBytes)
	}
	if offset%length != 0 || size%length != 0 {
		return refuse(ErrInvalidValue, "offset %d and size %d must be multiples of the pattern's %d bytes", offset, size, length)
	}
	return nil
}

// Fill repeats a pattern, which it copies at once, over a range of a buffer.
func (q *Queue) Fill(b *Buffer, offset, size uint64, pattern []byte, after []*Event) (*Event, error) {
	if err := checkPattern(pattern, offset, size); err != nil {
		return nil, err
	}
	if err := b.checkRange(offset, size); err != nil {
		return nil, err
	}
	m := newMove(b, span(b.offset+offset, size), nil, box{}, slices.Clone(pattern))
	m.isFill = true
	return q.enqueueMove(m, after)
}

func repeat(bytes, pattern []byte) {
	const cachedBytes = 16 << 10 // copying from no more than this keeps the source in the cache
	spread(len(bytes), func(start, end int) {
		piece := bytes[start:end]
		for filled := copy(piece, pattern); filled < len(piece); {
			filled += copy(piece[filled:], piece[:min(filled, cachedBytes)])
		}
	})
}

// Copy copies between ranges of buffers that do not overlap.
func (q *Queue) Copy(from *Buffer, fromOffset uint64, to *Buffer, toOffset, size uint64, after []*Event) (*Event, error) {
	if err := from.checkRange(fromOffset, size); err != nil {
		return nil, err
	}
	if err := to.checkRange(toOffset, size); err != nil {
		return nil, err
	}
	source, target := from.offset+fromOffset, to.offset+toOffset
	if from.storage == to.storage && source < target+size && target < source+size {
		return nil, refuse(ErrCopyOverlap, "%d bytes from offset %d to offset %d of one buffer", size, source, target)
	}
	return q.enqueueMove(newMove(to, span(target, size), from, span(source, size), nil), after)
}

// Migrate brings buffers to the queue's device ahead of their use there.
func (q *Queue) Migrate(buffers []*Buffer, after []*Event) (*Event, error) {
	buffers = append([]*Buffer(nil), buffers...)
	var size uint64
	for _, b := range buffers {
		size += b.size
	}
	do := func() error {
		for _, b := range buffers {
			if err := b.storage.share(q.memoryPlace, b.whole()); err != nil {
				return err
			}
		}
		return nil
	}
	return q.enqueueTransfer(transfer{size, do}, after, buffers...)
}
