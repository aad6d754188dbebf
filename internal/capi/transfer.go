package capi

// #include "opencl.h"
import "C"

import (
	"unsafe"

	"brood/internal/contract/program"
	"brood/internal/runtime/core"
)

//export broodEnqueueReadBuffer
func broodEnqueueReadBuffer(queue C.cl_command_queue, buffer C.cl_mem, blocking C.cl_bool, offset, size C.size_t, host unsafe.Pointer,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_READ_BUFFER, queue, waitCount, waitList, event).blockingIf(blocking)
	c.enqueued(c.queue.core.Read(bufferOf(buffer).readable(), uint64(offset), hostBytes(host, size, C.CL_INVALID_VALUE), c.after))
	return
}

//export broodEnqueueWriteBuffer
func broodEnqueueWriteBuffer(queue C.cl_command_queue, buffer C.cl_mem, blocking C.cl_bool, offset, size C.size_t, host unsafe.Pointer,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_WRITE_BUFFER, queue, waitCount, waitList, event).blockingIf(blocking)
	c.enqueued(c.queue.core.Write(bufferOf(buffer).writable(), uint64(offset), hostBytes(host, size, C.CL_INVALID_VALUE), c.after))
	return
}

//export broodEnqueueCopyBuffer
func broodEnqueueCopyBuffer(queue C.cl_command_queue, from, to C.cl_mem, fromOffset, toOffset, size C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newCommand(C.CL_COMMAND_COPY_BUFFER, queue, waitCount, waitList, event).copyBuffer(from, to, fromOffset, toOffset, size)
	return
}

func (c command) copyBuffer(from, to C.cl_mem, fromOffset, toOffset, size C.size_t) {
	c.enqueued(c.queue.core.Copy(bufferOf(from).core, uint64(fromOffset), bufferOf(to).core, uint64(toOffset), uint64(size), c.after))
}

//export broodEnqueueFillBuffer
func broodEnqueueFillBuffer(queue C.cl_command_queue, buffer C.cl_mem, pattern unsafe.Pointer, patternSize, offset, size C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newCommand(C.CL_COMMAND_FILL_BUFFER, queue, waitCount, waitList, event).fillBuffer(buffer, pattern, patternSize, offset, size)
	return
}

func (c command) fillBuffer(buffer C.cl_mem, pattern unsafe.Pointer, patternSize, offset, size C.size_t) {
	c.enqueued(c.queue.core.Fill(bufferOf(buffer).core, uint64(offset), uint64(size), hostBytes(pattern, patternSize, C.CL_INVALID_VALUE), c.after))
}

//export broodEnqueueMapBuffer
func broodEnqueueMapBuffer(queue C.cl_command_queue, buffer C.cl_mem, blocking C.cl_bool, flags C.cl_map_flags, offset, size C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event, status *C.cl_int,
) unsafe.Pointer {
	defer answer(status)
	c := newCommand(C.CL_COMMAND_MAP_BUFFER, queue, waitCount, waitList, event).blockingIf(blocking)
	b := bufferOf(buffer)
	view, e, err := c.queue.core.Map(b.core, uint64(offset), uint64(size), b.mapAccess(flags), c.after)
	return c.mapped(b.core, view, e, err)
}

func (m *memory) mapAccess(flags C.cl_map_flags) program.Access {
	access, known := mapAccesses[flags]
	require(known, C.CL_INVALID_VALUE)
	if flags&C.CL_MAP_READ != 0 {
		m.checkReadable()
	}
	if flags&^C.CL_MAP_READ != 0 {
		m.checkWritable()
	}
	return access
}

// mapped is enqueued for a map.
func (c command) mapped(b *core.Buffer, view []byte, e *core.Event, err error) unsafe.Pointer {
	if err == nil && c.blocking != C.CL_FALSE && e.Wait() != nil {
		b.AbandonMapping(&view[0])
	}
	c.enqueued(e, err)
	return unsafe.Pointer(&view[0])
}

// A plain CL_MAP_WRITE must show the host what is there, and no flag at all promises nothing.
var mapAccesses = map[C.cl_map_flags]program.Access{
	0:                                program.NoAccess,
	C.CL_MAP_READ:                    program.ReadOnly,
	C.CL_MAP_WRITE:                   program.ReadWrite,
	C.CL_MAP_READ | C.CL_MAP_WRITE:   program.ReadWrite,
	C.CL_MAP_WRITE_INVALIDATE_REGION: program.WriteOnly,
}

//export broodEnqueueUnmapMemObject
func broodEnqueueUnmapMemObject(queue C.cl_command_queue, handle C.cl_mem, mapped unsafe.Pointer,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_UNMAP_MEM_OBJECT, queue, waitCount, waitList, event)
	b := bytesBehind(anyMemoryOf(handle))
	require(b != nil, C.CL_INVALID_MEM_OBJECT)
	c.enqueued(c.queue.core.Unmap(b, (*byte)(mapped), c.after))
	return
}

const migrationFlags = C.CL_MIGRATE_MEM_OBJECT_HOST | C.CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED

//export broodEnqueueMigrateMemObjects
func broodEnqueueMigrateMemObjects(queue C.cl_command_queue, count C.cl_uint, objects *C.cl_mem, flags C.cl_mem_migration_flags,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_MIGRATE_MEM_OBJECTS, queue, waitCount, waitList, event)
	require(flags&^migrationFlags == 0, C.CL_INVALID_VALUE)
	var moving []*core.Buffer
	for _, m := range each(nonEmptyList(objects, count), anyMemoryOf) {
		require(m.shared().context == c.queue.context, C.CL_INVALID_CONTEXT)
		// A pipe stays where it is, and the host reaches a buffer wherever that is.
		if b := bytesBehind(m); b != nil && flags&C.CL_MIGRATE_MEM_OBJECT_HOST == 0 {
			moving = append(moving, b)
		}
	}
	c.enqueued(c.queue.core.Migrate(moving, c.after))
	return
}
