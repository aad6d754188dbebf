package core

import (
	"brood/internal/device"
	"brood/internal/host/headroom"
)

// DeviceQueueOptions are the properties of a device queue.
type DeviceQueueOptions struct {
	// Size is in bytes. Zero takes the size that the device prefers.
	Size      uint64
	Profiling bool
}

// DeviceQueue takes the launches that kernels make.
type DeviceQueue struct {
	life    lifetime
	context *Context
	slot    int
	options DeviceQueueOptions
	object  device.Object
}

// NewDeviceQueue makes a device queue. It is not the default one until MakeDefault.
func (c *Context) NewDeviceQueue(d *Device, options DeviceQueueOptions) (*DeviceQueue, error) {
	slot, err := c.slot(d)
	if err != nil {
		return nil, err
	}
	if options.Size == 0 {
		options.Size = d.PreferredQueueBytes
	}
	if options.Size > d.MaxQueueBytes {
		return nil, refuse(ErrInvalidQueueSize, "%d bytes is more than the device's limit of %d", options.Size, d.MaxQueueBytes)
	}
	if err := headroom.Check(d.MaxQueueBytes); err != nil { // a device may reserve that for all its queues
		return nil, err
	}
	object, err := d.backend.NewQueue(options.Size, options.Profiling)
	if err != nil {
		return nil, fromDevice("making a device queue", err)
	}
	q := &DeviceQueue{context: c, slot: slot, options: options, object: object}
	q.life.begin(func(func(func())) { object.Release() })
	return q, nil
}

// DefaultQueue returns the device's default queue in this context, or nil.
func (c *Context) DefaultQueue(d *Device) *DeviceQueue {
	slot, err := c.slot(d)
	if err != nil {
		return nil
	}
	return c.defaultQueues[slot].Load()
}

// MakeDefault makes q what get_default_queue returns in launches enqueued from now on, until it
// is replaced or released.
func (q *DeviceQueue) MakeDefault() { q.context.defaultQueues[q.slot].Store(q) }

// Device returns the queue's device.
func (q *DeviceQueue) Device() *Device { return q.context.devices[q.slot] }

// Options returns the queue's properties, with its actual size.
func (q *DeviceQueue) Options() DeviceQueueOptions { return q.options }

// Release frees the queue once no launch uses it.
func (q *DeviceQueue) Release() {
	q.context.defaultQueues[q.slot].CompareAndSwap(q, nil)
	q.life.release()
}
