package core

import (
	"errors"
	"sync/atomic"

	"brood/internal/contract/program"
	"brood/internal/device"
)

// mapping is a range of a buffer that the host can see. The host learns its address when the map
// is enqueued, so the commands only make the view and the buffer agree. Where the device shares
// the host's memory they are the same bytes, and nothing is copied.
type mapping struct {
	life   lifetime // from Unmap on, so that the view is given back even if that command fails
	buffer *Buffer
	// uses is what the unmap holds: this and then the buffer. The map holds only the buffer.
	uses [2]*lifetime
	view []byte
	// area is in the storage. The view has its gaps too, but they are not the host's to touch.
	area   box
	access program.Access
	lender device.Memory // nil if the view is the user's own memory
	// command is nil until the map has been enqueued.
	command atomic.Pointer[Event]

	// The storage's mutex guards the rest.

	// older is the next mapping of the buffer whose view starts at the same byte.
	older *mapping
	// written is what its unmap writes back, if anything.
	written *mapping
}

// Map returns a view of a range of the buffer, which is valid from the end of the command until
// Unmap. With program.WriteOnly its contents are undefined. Mappings for writing must not overlap.
// One with program.NoAccess promises nothing: it may be read and written, and overlap any other.
func (q *Queue) Map(b *Buffer, offset, size uint64, access program.Access, after []*Event) ([]byte, *Event, error) {
	if size == 0 {
		return nil, nil, refuse(ErrInvalidValue, "a mapping cannot be empty")
	}
	if err := b.checkRange(offset, size); err != nil {
		return nil, nil, err
	}
	return q.mapArea(b, span(b.offset+offset, size), access, after)
}

func (q *Queue) mapArea(b *Buffer, area box, access program.Access, after []*Event) ([]byte, *Event, error) {
	if err := q.holdBuffer(b); err != nil {
		return nil, nil, err
	}
	defer b.life.drop(callNow)
	m, err := b.newMapping(q.memoryPlace, area, access)
	if err != nil {
		return nil, nil, err
	}
	var e *Event
	if err = m.claim(); err == nil {
		do := func() error { return m.show(q) }
		e, err = q.enqueueUsing(transfer{q.mappingCost(m), do}, m.uses[1:], after)
	}
	if err != nil {
		m.withdraw()
		m.giveBack()
		return nil, nil, err
	}
	m.command.Store(e)
	m.record()
	return m.view, e, nil
}

// Unmap ends the mapping whose view starts at the given byte. Its range can be mapped again at
// once, since the host can order that map after this command.
func (q *Queue) Unmap(b *Buffer, first *byte, after []*Event) (*Event, error) {
	if err := q.holdBuffer(b); err != nil {
		return nil, err
	}
	defer b.life.drop(callNow)
	m := b.takeMapping(first)
	if m == nil {
		return nil, refuse(ErrInvalidValue, "the address is not that of a mapping of the buffer")
	}
	do := func() error {
		if m.writtenBytes() == 0 {
			return nil
		}
		return newMove(b, m.written.area, nil, m.written.inView(), m.written.view).doOnce(q.memoryPlace)
	}
	m.life.begin(func(func(func())) { m.giveBack() })
	e, err := q.enqueueUsing(transfer{q.mappingCost(m), do}, m.uses[:], after)
	if err != nil {
		_ = m.claim() // fails only if the range has been mapped again
		m.record()
		return nil, err
	}
	m.life.release()
	return e, nil
}

// Visit lends all of a buffer's bytes to use, between a map and an unmap for which it waits. As a method of
// Queue, it would give both its own name in a trace.
func Visit(q *Queue, b *Buffer, access program.Access, use func(bytes []byte) error) error {
	view, mapped, err := q.Map(b, 0, b.size, access, nil)
	if err != nil {
		return err
	}
	if err := mapped.Wait(); err != nil {
		return err
	}
	useErr := use(view)
	unmapped, err := q.Unmap(b, &view[0], nil)
	if err == nil {
		err = unmapped.Wait()
	}
	return errors.Join(useErr, err)
}

// AbandonMapping ends a mapping whose command has failed, for a host that never got its address.
func (b *Buffer) AbandonMapping(first *byte) {
	if m := b.takeMapping(first); m != nil {
		m.giveBack()
	}
}

// mappingCost is how many bytes a map or unmap is likely to copy.
func (q *Queue) mappingCost(m *mapping) uint64 {
	if q.device.SharesHostMemory && len(q.context.places) == 1 {
		return 0
	}
	return uint64(len(m.view))
}

func (b *Buffer) newMapping(place int, area box, access program.Access) (*mapping, error) {
	if !area.hasGaps() {
		area = area.withGaps() // as one row
	}
	m := &mapping{buffer: b, area: area, access: access}
	m.uses = [2]*lifetime{&m.life, &b.life}
	if access != program.ReadOnly {
		m.written = m
	}
	if host := b.storage.host; host != nil {
		m.view = host[area.offset:][:area.size:area.size]
		return m, nil
	}
	m.lender = b.storage.in(place)
	var err error
	if m.view, err = m.lender.Map(area.offset, area.size, program.NoAccess); err != nil {
		return nil, fromDevice("mapping a buffer", err)
	}
	return m, nil
}

// inView is the area, counted from the view's first byte.
func (m *mapping) inView() box {
	placed := m.area
	placed.offset = 0
	return placed
}

func (m *mapping) hasFailed() bool {
	e := m.command.Load()
	return e != nil && e.Status() == Failed
}

// writtenBytes is how much its unmap writes back. The view of a failed map never showed the contents.
func (m *mapping) writtenBytes() int {
	if m.written == nil || m.written.hasFailed() {
		return 0
	}
	return len(m.written.view)
}

// show is the work of the map command.
func (m *mapping) show(q *Queue) error {
	s, place := m.buffer.storage, q.memoryPlace
	if s.host != nil {
		place = s.firstPlace
	}
	switch isInCopy := q.context.places[place].SharesHostMemory; {
	case isInCopy && m.access == program.WriteOnly:
		// The view counts as written from now on, so that nothing is fetched into it.
		return s.modify(place, m.area, func(device.Memory) error { return nil })
	case isInCopy:
		return s.share(place, m.area)
	case m.access == program.WriteOnly:
		return nil
	default:
		return newMove(nil, m.inView(), m.buffer, m.area, m.view).doOnce(q.memoryPlace)
	}
}

// giveBack returns the view to the device that lent it.
func (m *mapping) giveBack() {
	if m.lender != nil {
		_ = m.lender.Unmap(m.area.offset, m.view, program.NoAccess) // moves no data, so loses none
	}
}
