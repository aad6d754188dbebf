package core

import (
	"encoding/binary"
	"fmt"
	"slices"

	"brood/internal/contract/checking"
	"brood/internal/contract/imaging"
	"brood/internal/contract/program"
	"brood/internal/host/headroom"
)

// argument is what has been set for a parameter. A kernel does not keep its arguments alive.
type argument struct {
	isSet      bool
	localBytes uint64
	shared     uint64 // an address of the host's
	sampler    imaging.Sampler
	buffer     *Buffer // which is an image's too
	image      *Image
	pipe       *Pipe
	queue      *DeviceQueue
}

// Parameter describes one parameter, whose Kind tells which method sets it.
func (k *Kernel) Parameter(index int) (*program.Parameter, error) {
	if index < 0 || index >= len(k.description.Parameters) {
		return nil, refuse(ErrArgumentIndex, "%s has %d parameters, so none with index %d",
			k.description.Name, len(k.description.Parameters), index)
	}
	return &k.description.Parameters[index], nil
}

// parameterFor is Parameter for an argument of the given kind, which is called what.
func (k *Kernel) parameterFor(index int, kind program.ParameterKind, what string) (*program.Parameter, error) {
	parameter, err := k.Parameter(index)
	if err != nil {
		return nil, err
	}
	if parameter.Kind != kind && (kind != program.GlobalBuffer || parameter.Kind != program.ConstantBuffer) {
		return nil, refuse(ErrArgumentValue, "%s cannot take %s", k.nameOf(index), what)
	}
	return parameter, nil
}

func (k *Kernel) nameOf(index int) string {
	parameter := &k.description.Parameters[index]
	return fmt.Sprintf("parameter %d of %s (%s %s)", index, k.description.Name, parameter.TypeName, parameter.Name)
}

func (k *Kernel) foreign(index int, object string) error {
	return refuse(ErrInvalidContext, "the %s for %s is of another context", object, k.nameOf(index))
}

func (k *Kernel) set(index int, value argument) {
	value.isSet = true
	k.mu.Lock()
	defer k.mu.Unlock()
	k.arguments[index] = value
}

// SetValue copies the bytes of a scalar, vector or struct.
func (k *Kernel) SetValue(index int, value []byte) error {
	parameter, err := k.parameterFor(index, program.Value, "a value")
	if err != nil {
		return err
	}
	if uint64(len(value)) != parameter.Size {
		return refuse(ErrArgumentSize, "%s takes %d bytes, not %d", k.nameOf(index), parameter.Size, len(value))
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	copy(k.block[parameter.Offset:], value)
	k.arguments[index].isSet = true
	return nil
}

// SetBuffer sets a pointer to global or constant memory. A nil buffer gives a null pointer.
func (k *Kernel) SetBuffer(index int, b *Buffer) error {
	if _, err := k.parameterFor(index, program.GlobalBuffer, "a buffer"); err != nil {
		return err
	}
	if b != nil && b.context != k.program.context {
		return k.foreign(index, "buffer")
	}
	k.set(index, argument{buffer: b})
	return nil
}

// SetImage sets an image. One of another geometry than the parameter's is read as if it had that.
func (k *Kernel) SetImage(index int, m *Image) error {
	parameter, err := k.parameterFor(index, program.Image, "an image")
	if err != nil {
		return err
	}
	if width := m.layout.Extent[0]; width > imaging.Max2DSide && parameter.Geometry != imaging.Image1DBuffer { // a sampler's floats could not bound it
		return refuse(ErrInvalidMemory, "%s is an %v, which cannot be %d pixels wide", k.nameOf(index), parameter.Geometry, width)
	}
	if m.pixels.context != k.program.context {
		return k.foreign(index, "image")
	}
	k.set(index, argument{buffer: m.pixels, image: m})
	return nil
}

// SetSampler sets a sampler_t.
func (k *Kernel) SetSampler(index int, s imaging.Sampler) error {
	if _, err := k.parameterFor(index, program.Sampler, "a sampler"); err != nil {
		return err
	}
	k.set(index, argument{sampler: s})
	return nil
}

// SetLocal gives each work-group size bytes of local memory for a parameter.
func (k *Kernel) SetLocal(index int, size uint64) error {
	if _, err := k.parameterFor(index, program.LocalBuffer, "local memory"); err != nil {
		return err
	}
	k.set(index, argument{localBytes: size})
	return nil
}

// SetPipe sets a pipe, whose packet size must be that of the parameter's type.
func (k *Kernel) SetPipe(index int, p *Pipe) error {
	parameter, err := k.parameterFor(index, program.Pipe, "a pipe")
	if err != nil {
		return err
	}
	if p == nil {
		return refuse(ErrInvalidMemory, "%s needs a pipe", k.nameOf(index))
	}
	if p.context != k.program.context {
		return k.foreign(index, "pipe")
	}
	if parameter.PacketSize != 0 && parameter.PacketSize != uint64(p.packetSize) {
		return refuse(ErrArgumentValue, "%s has packets of %d bytes, but the pipe was made for packets of %d",
			k.nameOf(index), parameter.PacketSize, p.packetSize)
	}
	k.set(index, argument{pipe: p})
	return nil
}

// SetQueue sets a queue_t.
func (k *Kernel) SetQueue(index int, q *DeviceQueue) error {
	if _, err := k.parameterFor(index, program.DeviceQueue, "a device queue"); err != nil {
		return err
	}
	if q == nil {
		return refuse(ErrInvalidQueue, "%s needs a device queue", k.nameOf(index))
	}
	if q.context != k.program.context {
		return k.foreign(index, "device queue")
	}
	k.set(index, argument{queue: q})
	return nil
}

// localBytes adds up local variables and local buffers. The caller holds k.mu.
func (k *Kernel) localBytes(description *program.Kernel) uint64 {
	total := description.LocalBytes
	for i := range k.arguments {
		total = multiplyAdd(k.arguments[i].localBytes, 1, total)
	}
	return total
}

// bind gives a launch its own copy of the arguments, and holds the objects among them.
func (k *Kernel) bind(l *launch, q *Queue, description *program.Kernel) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if total := k.localBytes(description); total > q.device.LocalMemoryBytes {
		return refuse(ErrOutOfResources, "%s needs %d bytes of local memory, and the device has %d",
			description.Name, total, q.device.LocalMemoryBytes)
	}
	if len(k.block) > commandBytes { // the queue's backlog allows for less
		if err := headroom.Check(uint64(len(k.block))); err != nil {
			return err
		}
	}
	l.Arguments = append(l.Arguments, k.block...)
	l.bound.note(k.arguments)
	if q.device.Target.Check != checking.Off {
		k.describeBuffers(l)
	}
	for i := range k.arguments {
		argument, parameter := &k.arguments[i], &description.Parameters[i]
		if !argument.isSet {
			return refuse(ErrArgumentsMissing, "%s has not been set", k.nameOf(i))
		}
		if parameter.Kind == program.Value {
			continue
		}
		if argument.shared != 0 && !q.device.SharesHostMemory {
			return refuse(ErrInvalidOperation, "%s points to shared virtual memory, which %s does not have", k.nameOf(i), q.device.Name)
		}
		if problem := argument.hold(l, q.slot); problem != "" {
			return refuse(ErrArgumentsMissing, "the object for %s %s", k.nameOf(i), problem)
		}
		if b := argument.buffer; b != nil {
			if err := argument.provide(q); err != nil {
				return fmt.Errorf("%s: %w", k.nameOf(i), err)
			}
			if b.storage.replicas != nil {
				l.moves = append(l.moves, bufferUse{b, q.memoryPlace, b.accessBy(description, i)})
			}
		}
		if argument.pipe != nil {
			if err := argument.pipe.provide(q.slot); err != nil {
				return fmt.Errorf("%s: %w", k.nameOf(i), err)
			}
			l.pipes = append(l.pipes, pipeUse{argument.pipe, EndOf(parameter), parameter.Name})
		}
		binary.NativeEndian.PutUint64(l.Arguments[parameter.Offset:], argument.word(q))
	}
	return nil
}

// provide gives a queue's device what it needs of a buffer or an image.
func (a *argument) provide(q *Queue) error {
	err := a.buffer.storage.provide(q)
	if err == nil && a.image != nil {
		err = a.image.provide(q)
	}
	return err
}

// accessBy is what a kernel may do to a buffer through a parameter. A const promises nothing, since
// it can be cast away; and a kernel that only writes need not write every byte.
func (b *Buffer) accessBy(kernel *program.Kernel, index int) program.Access {
	_, isOnlyRead := slices.BinarySearch(kernel.OnlyRead, index)
	if parameter := &kernel.Parameters[index]; isOnlyRead || b.kernelsOnlyRead || parameter.Kind == program.ConstantBuffer || parameter.Access == program.ReadOnly {
		return program.ReadOnly
	}
	return program.ReadWrite
}

// hold keeps the argument's object, if it has one, for a launch on the device in a slot.
func (a *argument) hold(l *launch, slot int) (problem string) {
	var object *lifetime
	switch {
	case a.buffer != nil:
		object = &a.buffer.life
	case a.pipe != nil:
		object = &a.pipe.life
	case a.queue == nil:
		return ""
	case a.queue.slot != slot:
		return "is on another device"
	default:
		object = &a.queue.life
	}
	if !l.hold(object) {
		return "has been released"
	}
	return ""
}

// word is what a queue's device is given for an argument other than a value.
func (a *argument) word(q *Queue) uint64 {
	switch {
	case a.image != nil:
		return a.image.descriptors[q.memoryPlace].made().Address()
	case a.sampler != 0:
		return uint64(a.sampler)
	case a.buffer != nil:
		return a.buffer.addressFor(q)
	case a.pipe != nil:
		return a.pipe.copies[q.slot].made().Address()
	case a.queue != nil:
		return a.queue.object.Address()
	case a.shared != 0:
		return a.shared
	default:
		return a.localBytes
	}
}
