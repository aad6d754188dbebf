package brood

import (
	"errors"
	"fmt"
	"math"

	"brood/internal/runtime/core"
)

// Pipe is a queue of packets from kernel to kernel. T is as for a [Buffer]. As in OpenCL, the host
// cannot read or write it.
type Pipe[T any] struct {
	device *Device
	pipe   *core.Pipe
}

// NewPipe makes an empty pipe with room for a number of packets.
func NewPipe[T any](d *Device, packets int) (*Pipe[T], error) {
	packet := elementOf[T]()
	if _, err := packet.times(packets); err != nil {
		return nil, fmt.Errorf("making a pipe: %w", err)
	}
	if packets > math.MaxUint32 {
		return nil, fmt.Errorf("a pipe holds at most %d packets, not %d", math.MaxUint32, packets)
	}
	pipe, err := d.session.Context.NewPipe(uint32(min(packet.size(), math.MaxUint32)), uint32(packets))
	if err != nil {
		return nil, err
	}
	if err := d.adopt(pipe); err != nil {
		return nil, err
	}
	return &Pipe[T]{d, pipe}, nil
}

// Cap returns how many packets the pipe can hold.
func (p *Pipe[T]) Cap() int { return int(p.pipe.Packets()) }

// Close frees the pipe once the launches that use it have ended.
func (p *Pipe[T]) Close() { p.device.release(p.pipe) }

func (p *Pipe[T]) bindTo(s slot) error {
	if p == nil {
		return errors.New("the pipe is nil")
	}
	if err := s.device.check(p.pipe, p.device, "pipe"); err != nil {
		return err
	}
	if err := s.kernel.SetPipe(s.index, p.pipe); err != nil {
		return err
	}
	packet := elementOf[T]()
	return packet.suits(s.Parameter, packet.size())
}
