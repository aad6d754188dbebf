package core

import "brood/internal/device"

// Pipe is a queue of packets between kernels. It lives on the first device of its context.
type Pipe struct {
	life                lifetime
	context             *Context
	packetSize, packets uint32
	object              device.Object
}

// NewPipe makes an empty pipe with room for the given number of packets.
func (c *Context) NewPipe(packetSize, packets uint32) (*Pipe, error) {
	d := c.devices[0]
	switch {
	case packetSize == 0 || packets == 0:
		return nil, refuse(ErrInvalidPipeSize, "neither the packet size (%d) nor the number of packets (%d) may be 0", packetSize, packets)
	case packetSize > d.MaxPipePacketBytes:
		return nil, refuse(ErrInvalidPipeSize, "a packet of %d bytes is over the device's limit of %d", packetSize, d.MaxPipePacketBytes)
	case uint64(packetSize)*uint64(packets) > d.MaxAllocationBytes:
		return nil, refuse(ErrOutOfMemory, "%d packets of %d bytes are over the device's limit of %d bytes", packets, packetSize, d.MaxAllocationBytes)
	}
	object, err := d.backend.NewPipe(packetSize, packets)
	if err != nil {
		return nil, fromDevice("making a pipe", err)
	}
	p := &Pipe{context: c, packetSize: packetSize, packets: packets, object: object}
	p.life.begin(func(call func(func())) {
		object.Release()
		p.life.callDestructors(call)
	})
	return p, nil
}

// Context returns the pipe's context.
func (p *Pipe) Context() *Context { return p.context }

// PacketSize is the size of one packet in bytes.
func (p *Pipe) PacketSize() uint32 { return p.packetSize }

// Packets is how many packets the pipe can hold.
func (p *Pipe) Packets() uint32 { return p.packets }

// OnDestroy calls back when the pipe has been freed. The newest callback comes first.
func (p *Pipe) OnDestroy(callback func()) { p.life.onDestroy(callback) }

// Release frees the pipe once no launch uses it.
func (p *Pipe) Release() { p.life.release() }
