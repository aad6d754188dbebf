package core

import (
	"slices"

	"brood/internal/device"
	"brood/internal/program"
)

// mapping is a range of a buffer that the host can see. The host learns its address when the map
// is enqueued, so the commands only make the view and the buffer agree. Where the device shares
// the host's memory they are the same bytes, and nothing is copied.
type mapping struct {
	life   lifetime // from Unmap on, so that the view is given back even if that command fails
	view   []byte
	offset uint64
	access program.Access
	lender device.Memory // nil if the view is the user's own memory
}

// Map returns a view of a range of the buffer, which is valid from the end of the command until
// Unmap. With program.WriteOnly its contents are undefined.
func (q *Queue) Map(b *Buffer, offset, size uint64, access program.Access, after []*Event) ([]byte, *Event, error) {
	if err := q.holdBuffer(b); err != nil {
		return nil, nil, err
	}
	defer b.life.drop(callNow)
	m, err := b.newMapping(q.slot, offset, size, access)
	if err != nil {
		return nil, nil, err
	}
	do := func() error {
		if access == program.WriteOnly {
			return b.storage.moveTo(q.slot)
		}
		return b.read(q.slot, offset, m.view)
	}
	e, err := q.enqueueTransfer(transfer{q.mappingCost(m), do}, after, b)
	if err != nil {
		b.giveBack(m)
		return nil, nil, err
	}
	b.addMapping(m)
	return m.view, e, nil
}

// Unmap ends the mapping whose view starts at the given byte.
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
		if m.access == program.ReadOnly {
			return nil
		}
		return b.write(q.slot, m.offset, m.view)
	}
	m.life.begin(func(func(func())) { b.giveBack(m) })
	e, err := q.enqueue(command{work: transfer{q.mappingCost(m), do}, uses: []*lifetime{&m.life, &b.life}}, after)
	if err != nil {
		b.addMapping(m)
		return nil, err
	}
	m.life.release()
	return e, nil
}

// holdBuffer adds a user to a buffer that the queue may use.
func (q *Queue) holdBuffer(b *Buffer) error {
	if b.context != q.context {
		return errForeignBuffer
	}
	if !b.life.hold() {
		return errBufferReleased
	}
	return nil
}

// mappingCost is how many bytes a map or unmap is likely to copy.
func (q *Queue) mappingCost(m *mapping) uint64 {
	if q.device.Kind == device.CPU && len(q.context.devices) == 1 {
		return 0
	}
	return uint64(len(m.view))
}

// MapCount is the number of the buffer's mappings.
func (b *Buffer) MapCount() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.mappings)
}

func (b *Buffer) newMapping(slot int, offset, size uint64, access program.Access) (*mapping, error) {
	if size == 0 {
		return nil, refuse(ErrInvalidValue, "a mapping cannot be empty")
	}
	if err := b.checkRange(offset, size); err != nil {
		return nil, err
	}
	m := &mapping{offset: offset, access: access}
	if host := b.storage.host; host != nil {
		m.view = host[b.offset+offset:][:size:size]
		return m, nil
	}
	m.lender = b.storage.copies[slot]
	var err error
	if m.view, err = m.lender.Map(b.offset+offset, size, program.NoAccess); err != nil {
		return nil, fromDevice("mapping a buffer", err)
	}
	return m, nil
}

// giveBack returns a view to the device that lent it.
func (b *Buffer) giveBack(m *mapping) {
	if m.lender != nil {
		_ = m.lender.Unmap(b.offset+m.offset, m.view, program.NoAccess) // moves no data, so loses none
	}
}

func (b *Buffer) addMapping(m *mapping) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.mappings = append(b.mappings, m)
}

func (b *Buffer) takeMapping(first *byte) *mapping {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.mappings, func(m *mapping) bool { return &m.view[0] == first })
	if i < 0 {
		return nil
	}
	m := b.mappings[i]
	b.mappings = slices.Delete(b.mappings, i, i+1)
	return m
}

// abandonMappings ends the mappings of a buffer that is being destroyed.
func (b *Buffer) abandonMappings() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, m := range b.mappings {
		b.giveBack(m)
	}
	b.mappings = nil
}
