package behaviour

import (
	"math/rand/v2"
	"slices"
	"testing"

	"brood/internal/device"
)

// These mirror testdata/pipe.cl.
const (
	opWrite = iota
	opRead
	opCount
	opReserveWrite
	opCommitWrite
	opReserveRead
	opCommitRead
	opGroupReserveWrite
	opGroupCommitWrite
	opGroupReserveRead
	opGroupCommitRead

	handles = 4
)

// A packet of the model goes through these states in order, and then leaves.
const (
	beingWritten = iota
	written
	beingRead
	read
)

type packet struct{ state, value int32 }

// pipeModel is a pipe as a plain list of packets.
type pipeModel struct {
	capacity int
	packets  []*packet
}

// readable lists the written packets that no unfinished write precedes.
func (m *pipeModel) readable() (packets []*packet) {
	for _, p := range m.packets {
		if p.state == beingWritten {
			break
		}
		if p.state == written {
			packets = append(packets, p)
		}
	}
	return packets
}

func (m *pipeModel) reserve(writing bool, count int) (reserved []*packet) {
	if writing && len(m.packets)+count <= m.capacity {
		for range count {
			reserved = append(reserved, &packet{})
		}
		m.packets = append(m.packets, reserved...)
	}
	if readable := m.readable(); !writing && count <= len(readable) {
		reserved = readable[:count]
		for _, p := range reserved {
			p.state = beingRead
		}
	}
	return reserved
}

// commit fills a reservation for writing with a run of values, and returns the hash of its packets.
func (m *pipeModel) commit(reserved []*packet, first int32) (hash int32) {
	for i, p := range reserved {
		if p.state == beingWritten {
			p.value = first + int32(i)
		}
		p.state++
		hash = hash*31 + p.value
	}
	for len(m.packets) > 0 && m.packets[0].state == read {
		m.packets = m.packets[1:]
	}
	return hash
}

// A script is the steps for the kernel "perform", and what it must turn them into.
type script struct {
	pipeModel
	random      *rand.Rand
	items       int
	steps, want []int32
	held        [handles]holding
}

// A holding is the reservations under one handle: one for each item, or one for the group.
type holding struct {
	commit   int // the operation
	reserved [][]*packet
}

func (s *script) step(operation, handle int, act func(item int) (operand, result int32)) {
	s.steps = append(s.steps, int32(operation), int32(handle))
	s.want = append(s.want, int32(operation), int32(handle))
	for item := range s.items {
		operand, result := act(item)
		s.steps, s.want = append(s.steps, operand), append(s.want, result)
	}
}

func (s *script) value() int32 { return s.random.Int32N(1 << 23) }

func (s *script) plain(operation int) {
	share := s.random.Float64() * 1.5
	s.step(operation, 0, func(int) (int32, int32) {
		value := s.value()
		switch {
		case s.random.Float64() > share:
			return -1, -1
		case operation == opCount:
			return 0, int32(len(s.readable()) + 1000*s.capacity)
		}
		reserved := s.reserve(operation == opWrite, 1)
		hash := s.commit(reserved, value)
		if operation == opWrite {
			return value, int32(len(reserved))
		}
		if reserved == nil {
			return 0, -1
		}
		return 0, hash
	})
}

func (s *script) take(handle, operation int) {
	h := holding{commit: operation + 1}
	var count int
	s.step(operation, handle, func(item int) (int32, int32) {
		if item == 0 || operation < opGroupReserveWrite {
			count = 1 + s.random.IntN(1+s.random.IntN(s.capacity+1))
			h.reserved = append(h.reserved, s.reserve(operation == opReserveWrite || operation == opGroupReserveWrite, count))
		}
		return int32(count), int32(min(len(h.reserved[len(h.reserved)-1]), 1))
	})
	s.held[handle] = h
}

// release commits some of the reservations under a handle, so that commits come in any order.
func (s *script) release(handle int) {
	h := s.held[handle]
	var value, hash int32
	s.step(h.commit, handle, func(item int) (int32, int32) {
		if item >= len(h.reserved) {
			return value, hash
		}
		if h.commit < opGroupReserveWrite && (h.reserved[item] == nil || s.random.IntN(3) == 0) {
			return -1, -1
		}
		value = s.value()
		hash, h.reserved[item] = s.commit(h.reserved[item], value), nil
		return value, hash
	})
}

func randomScript(seed uint64, steps int) *script {
	s := &script{random: rand.New(rand.NewPCG(seed, 0))}
	s.items, s.capacity = 1+s.random.IntN(40), 1+s.random.IntN(1+s.random.IntN(200))
	for range steps {
		switch handle := s.random.IntN(handles); {
		case s.random.IntN(3) == 0:
			s.plain(s.random.IntN(opCount + 1))
		case slices.ContainsFunc(s.held[handle].reserved, func(r []*packet) bool { return r != nil }):
			s.release(handle)
		default:
			s.take(handle, opReserveWrite+2*s.random.IntN(4))
		}
	}
	return s
}

// The items of a group take their turns at a pipe in the order of their ids, so the model can too.
// On a GPU that holds only within a sub-group, so there the kernel lets one go at a time.
func TestPipeBehavesLikeItsModel(t *testing.T) {
	const steps = 300
	eachRig(t, "pipe.cl", bothCompilers, func(t *testing.T, r *rig) {
		for seed := range uint64(60) {
			s := randomScript(seed, steps)
			together := s.items
			if r.device.Kind == device.GPU {
				together = int(r.device.SubGroupSize)
			}
			pipe := r.pipe(3, s.capacity)
			r.run("perform", line(s.items, s.items), s.steps, steps, together, pipe, pipe)
			if expectEqual(t, "the steps' results", s.steps, s.want); t.Failed() {
				t.Fatalf("seed %d: %d items, %d packets", seed, s.items, s.capacity)
			}
		}
	})
}
