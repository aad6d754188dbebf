package nvidia

import (
	"sync"

	"brood/internal/device"
	"brood/internal/device/nvidia/cuda"
	"brood/internal/device/nvidia/native"
)

const (
	// tableBytes holds the children of one round.
	tableBytes = 8 << 20
	// glanceBytes of each log come back with the header, which for most rounds is all of it.
	glanceBytes = 16 << 10
	headerRoom  = 256
)

// queueMemory serves all of a device's queues, and one family of launches at a time.
type queueMemory struct {
	sync.Mutex
	// address is that of the memory that library.h lays out, which the table follows.
	address, commandBytes uint64
	// staleEvents is set unless all of the events' slots, and the bits of failed parents, are known to be clear.
	staleEvents bool

	// These are the host's ends of the copies in a round.
	table, newHeader, header, commands, notes cuda.Pinned
}

func (q *queueMemory) tableAddress() uint64 { return q.address + tableOffset(q.commandBytes) }

func tableOffset(commandBytes uint64) uint64 {
	return (native.CommandsOffset + commandBytes + 255) &^ 255
}

// queue implements device.Object. To a kernel, queues differ only in whether they profile.
type queue uint64

func (q queue) Address() uint64 { return uint64(q) }

func (queue) Release() {}

// NewQueue implements device.Device. All queues draw on one memory of MaxQueueBytes, which the first
// of them allocates, so a queue may grow past its own size.
func (d *Device) NewQueue(_ uint64, profiling bool) (device.Object, error) {
	s, err := d.session()
	if err != nil {
		return nil, err
	}
	if err := s.makeQueueMemory(); err != nil {
		return nil, fromDriver("allocate the memory of device queues", err)
	}
	if profiling {
		return queue(native.QueueValid | native.QueueTimed), nil
	}
	return queue(native.QueueValid), nil
}

func (s *session) makeQueueMemory() error {
	s.makingQueues.Lock()
	defer s.makingQueues.Unlock()
	if s.queues.Load() != nil {
		return nil
	}
	pinned, err := s.context.AllocatePinned(tableBytes + 2*headerRoom + 2*glanceBytes)
	if err != nil {
		return err
	}
	q := &queueMemory{commandBytes: s.description.MaxQueueBytes, staleEvents: true}
	if q.address, err = s.context.Allocate(tableOffset(q.commandBytes) + tableBytes); err != nil {
		s.context.FreePinned(pinned)
		return err
	}
	take := func(bytes, room int) (part cuda.Pinned) {
		part, pinned = pinned[:bytes:bytes], pinned[room:]
		return part
	}
	headerBytes := native.Size[native.QueueHeader]()
	q.table, q.commands, q.notes = take(tableBytes, tableBytes), take(glanceBytes, glanceBytes), take(glanceBytes, glanceBytes)
	q.newHeader, q.header = take(headerBytes, headerRoom), take(headerBytes, headerRoom)
	s.queues.Store(q)
	return nil
}
