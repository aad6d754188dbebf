package cpu

import (
	"fmt"
	"math"
	"sync"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu/native"
)

// pipe implements device.Pipe.
type pipe struct {
	*memory
	packetSize, packets uint32
	readers, writers    pipeUsers
}

// pipeUsers are the launches in flight that have one end of a pipe.
type pipeUsers struct {
	mutex sync.Mutex
	count int
	// failed is set when one of them may have left reservations open. Nobody knows which are
	// those, so they are dropped once the end is idle.
	failed bool
}

// NewPipe implements device.Device.
func (d *Device) NewPipe(packetSize, packets uint32) (device.Pipe, error) {
	if packetSize == 0 || packetSize > maxPipePacketBytes || packets == 0 || packets == math.MaxUint32 {
		return nil, fmt.Errorf("a pipe cannot hold %d packets of %d bytes", packets, packetSize)
	}
	if size := uint64(packetSize) * uint64(packets); size > d.description.MaxAllocationBytes {
		return nil, fmt.Errorf("allocate a pipe of %d bytes: %w", size, device.ErrOutOfMemory)
	}
	storage, err := allocate(native.PipeBytes(packetSize, packets))
	if err != nil {
		return nil, err
	}
	native.InitPipe(storage.bytes, packetSize, packets)
	p := &pipe{memory: storage, packetSize: packetSize, packets: packets}
	pipes.add(p.Address(), p)
	if d.tracer != nil {
		d.tracer.notePipe(p.Address())
	}
	return p, nil
}

func (p *pipe) Release() {
	pipes.remove(p.Address())
	p.memory.Release()
}

// countUser adds a launch to the users of an end, or with -1 takes it away.
func (p *pipe) countUser(writing bool, change int, failed bool) {
	users := &p.readers
	if writing {
		users = &p.writers
	}
	users.mutex.Lock()
	defer users.mutex.Unlock()
	users.count += change
	users.failed = users.failed || failed
	if users.count == 0 && users.failed {
		native.DropReservations(p.bytes, writing)
		users.failed = false
	}
}

func (f flight) countAsPipeUser(change int, failed bool) {
	for _, parameter := range f.kernel.pipes {
		if p, found := pipes.find(f.addressIn(parameter)); found {
			p.countUser(parameter.Access == program.WriteOnly, change, failed)
		}
	}
}

func (p *pipe) Drain(take func(packets []byte) error) error {
	packets, commit := native.ReservePackets(p.bytes, false, p.packetSize, p.packets)
	defer commit()
	return take(packets)
}

func (p *pipe) Fill(packets []byte) error {
	native.InitPipe(p.bytes, p.packetSize, p.packets)
	slots, commit := native.ReservePackets(p.bytes, true, p.packetSize, uint32(len(packets)/int(p.packetSize)))
	copy(slots, packets)
	commit()
	return nil
}
