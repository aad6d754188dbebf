// Package session is the set-up that the Go package and the command share: one device with its
// queues, and programs built for it.
package session

import (
	"errors"
	"fmt"

	"brood/internal/contract/checking"
	"brood/internal/runtime/core"
)

// ErrNoDevice is wrapped by Open's error when no device has the number.
var ErrNoDevice = errors.New("there is no device")

// Session is one device in a context of its own.
type Session struct {
	Device  *core.Device
	Context *core.Context
}

// Open takes a device by its place in the platform's list. The caller reports failed commands, by their causes.
// Unless check is Off, it overrides BROOD_CHECK.
func Open(number int, check checking.Level, options core.ContextOptions) (*Session, error) {
	d, err := core.CPU()
	if check != checking.Off {
		if number != 0 {
			return nil, fmt.Errorf("%w %d with checks; only the CPU has them", ErrNoDevice, number)
		}
		d, err = core.CheckedCPU(check)
	}
	if err != nil {
		return nil, err
	}
	if number != 0 {
		if number < 0 || number > len(core.GPUs()) {
			return nil, fmt.Errorf("%w %d; 'brood devices' lists them", ErrNoDevice, number)
		}
		d = core.GPUs()[number-1]
	}
	options.ReadsCauses = true
	context, err := core.NewContext([]*core.Device{d}, options)
	if err != nil {
		return nil, err
	}
	return &Session{d, context}, nil
}

// Queues are what launches need.
type Queues struct {
	Host *core.Queue
	// Children is the default device queue.
	Children *core.DeviceQueue
}

// NewQueues makes a host queue, and the largest device queue that the device allows.
func (s *Session) NewQueues(options core.QueueOptions) (Queues, error) {
	host, err := s.Context.NewQueue(s.Device, options)
	if err != nil {
		return Queues{}, err
	}
	children, err := s.Context.NewDeviceQueue(s.Device, core.DeviceQueueOptions{Size: s.Device.MaxQueueBytes, Profiling: options.Profiling})
	if err != nil {
		return Queues{}, err
	}
	children.MakeDefault()
	return Queues{host, children}, nil
}
