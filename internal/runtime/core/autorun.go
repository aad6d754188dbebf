package core

import (
	"context"
	"encoding/binary"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"brood/internal/device"
)

// Each compute unit of an autorun kernel is a launch on a queue that the host does not know, so nothing waits
// for it. It holds the executable's code but not the executable, whose end cancels it.

// autorunRange is one group, which the kernel's own code runs again and again.
func (k *deviceKernel) autorunRange() NDRange {
	size := k.description.RequiredLocalSize[:]
	return NDRange{Global: size, Local: size}
}

// loadAutorun generates the autorun kernels side by side. The caller holds the executable.
func (x *executable) loadAutorun() ([]device.Kernel, error) {
	loaded := make([]device.Kernel, len(x.autorun))
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i, k := range x.autorun {
		group.Go(func() (err error) {
			loaded[i], err = k.variants.LoadGeneric()
			return err
		})
	}
	return loaded, group.Wait()
}

// startAutorun starts them all or none, unless they have been started. The caller holds the executable.
func (x *executable) startAutorun() error {
	if len(x.autorun) == 0 {
		return nil
	}
	_, err := x.stopAutorun.get(func() (context.CancelFunc, error) {
		loaded, err := x.loadAutorun()
		if err != nil {
			return nil, err
		}
		q, err := x.context.NewQueue(x.device, QueueOptions{OutOfOrder: true, isAutorun: true})
		if err != nil {
			return nil, err
		}
		running, stop := context.WithCancel(context.Background())
		for i, k := range x.autorun {
			for unit := range k.description.AutorunUnits {
				if err := q.launchUnit(running, k, loaded[i], unit); err != nil {
					stop()
					return nil, err
				}
			}
		}
		return stop, nil
	})
	return err
}

// stopPatience is for a kernel that never waits, and so cannot be stopped.
const stopPatience = time.Second

// endAutorun lets the host go on only when the kernels have stopped, since what they have printed comes out then.
func (x *executable) endAutorun(call func(func())) {
	stop := x.stopAutorun.value.Load()
	if stop == nil {
		return
	}
	(*stop)()
	call(func() {
		select {
		case <-x.unloaded:
		case <-time.After(stopPatience):
		}
	})
}

func (q *Queue) launchUnit(running context.Context, k *deviceKernel, code device.Kernel, unit int) error {
	l := newLaunch()
	l.name, l.Kernel, l.IsAutorun, l.cancellation = k.description.Name, code, true, newCancellation(running)
	l.Arguments = binary.NativeEndian.AppendUint32(l.Arguments, uint32(unit))
	l.hold(&k.executable.codeLife)
	l.connect(q)
	err := k.autorunRange().expand(&l.Range, k.description, q.device)
	if err == nil {
		err = l.bindPorts(k, unit, q.slot)
	}
	if err != nil {
		dropAll(l.uses, callNow)
		return err
	}
	for _, use := range l.pipes {
		l.ChannelNames = append(l.ChannelNames, use.name())
	}
	e, err := q.enqueueLaunch(l, nil)
	if err == nil && q.context.options.ReadsCauses { // but the caller cannot read this one's
		e.OnStatus(Complete, func() {
			if cause := e.Cause(); cause != nil && q.context.options.Notify == nil {
				PrintNotice(cause.Error())
			}
		})
	}
	return err
}
