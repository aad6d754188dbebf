package main

import (
	"encoding/binary"

	"brood/internal/runtime/core"
)

type broodEngine struct {
	queue       *core.Queue
	deviceQueue *core.DeviceQueue
	program     *core.Program

	kernel  *core.Kernel
	extent  core.NDRange
	buffers []*core.Buffer
}

func openBrood(gpu *core.Device, compiler core.Compiler, source, options string) (engine, error) {
	context, err := core.NewContext([]*core.Device{gpu}, core.ContextOptions{Compiler: compiler})
	if err != nil {
		return nil, err
	}
	e := &broodEngine{}
	if e.queue, err = context.NewQueue(gpu, core.QueueOptions{}); err != nil {
		return nil, err
	}
	if e.deviceQueue, err = context.NewDeviceQueue(gpu, core.DeviceQueueOptions{}); err != nil {
		return nil, err
	}
	e.deviceQueue.MakeDefault()
	e.program = context.NewProgram(core.Source{Text: []byte(source)})
	if err := e.program.Build(nil, options); err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

func (e *broodEngine) prepare(w *workload) (err error) {
	e.discard()
	e.extent = core.NDRange{Global: w.global, Local: w.local}
	if e.kernel, err = e.program.NewKernel(w.kernel); err != nil {
		return err
	}
	for i, contents := range w.buffers {
		buffer, err := e.queue.Context().NewBuffer(uint64(len(contents)), core.BufferOptions{Contents: contents})
		if err != nil {
			return err
		}
		e.buffers = append(e.buffers, buffer)
		if err := e.kernel.SetBuffer(i, buffer); err != nil {
			return err
		}
	}
	return e.kernel.SetValue(len(w.buffers), binary.NativeEndian.AppendUint32(nil, uint32(w.number)))
}

func await(event *core.Event, err error) error {
	if err == nil && event.Wait() != nil {
		return event.Cause()
	}
	return err
}

func (e *broodEngine) run() error { return await(e.queue.Launch(e.kernel, e.extent, nil)) }

func (e *broodEngine) read(into []byte) error { return await(e.queue.Read(e.buffers[0], 0, into, nil)) }

func (e *broodEngine) discard() {
	if e.kernel != nil {
		e.kernel.Release()
	}
	for _, buffer := range e.buffers {
		buffer.Release()
	}
	e.kernel, e.buffers = nil, nil
}

func (e *broodEngine) close() {
	e.discard()
	e.program.Release()
	e.deviceQueue.Release()
}
