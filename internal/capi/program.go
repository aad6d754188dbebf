package capi

// #include "opencl.h"
import "C"

import (
	"bytes"
	"errors"
	"strings"
	"sync/atomic"
	"unsafe"

	"brood/internal/contract/program"
	"brood/internal/runtime/core"
)

type clProgram struct {
	object
	core    *core.Program
	context *clContext
	// hidesParameters is set by a build of source whose options leave out -cl-kernel-arg-info.
	hidesParameters atomic.Bool
}

func programOf(handle C.cl_program) *clProgram {
	return lookUp[*clProgram](unsafe.Pointer(handle), C.CL_INVALID_PROGRAM)
}

func (c *clContext) publishProgram(made *core.Program) C.cl_program {
	p := &clProgram{core: made, context: c.held()}
	return C.cl_program(p.publish(p))
}

func (p *clProgram) destroy() {
	p.core.Release()
	p.context.drop()
}

//export broodCreateProgramWithSource
func broodCreateProgramWithSource(context C.cl_context, count C.cl_uint, pieces **C.char, lengths *C.size_t, status *C.cl_int) C.cl_program {
	defer answer(status)
	c, given := contextOf(context), sizes(lengths, count)
	var texts [][]byte
	var size uint64
	for i, piece := range nonEmptyList(pieces, count) {
		require(piece != nil, C.CL_INVALID_VALUE)
		limit := uint64(core.MaxSourceBytes + 1)
		if given != nil && given[i] != 0 {
			limit = min(limit, given[i]) // hosts often count the terminator, or the whole of a larger array
		}
		text := hostText(piece, limit)
		if i > 0 { // a piece is often a file, whose byte-order mark would land amid the source
			text = bytes.TrimPrefix(text, []byte("\uFEFF"))
		}
		if texts, size = append(texts, text), size+uint64(len(text)); size > core.MaxSourceBytes {
			break
		}
	}
	c.check(core.CheckSourceSize(size))
	source := bytes.Join(texts, nil)
	return c.publishProgram(c.core.NewProgram(core.Source{Text: source}))
}

//export broodCreateProgramWithBinary
func broodCreateProgramWithBinary(context C.cl_context, count C.cl_uint, deviceList *C.cl_device_id, lengths *C.size_t, binaries **C.uchar,
	binaryStatus, status *C.cl_int,
) C.cl_program {
	defer answer(status)
	c := contextOf(context)
	targets := each(nonEmptyList(deviceList, count), deviceOf)
	binaryLengths, statuses := nonEmptyList(lengths, count), make([]C.cl_int, count)
	if binaryStatus != nil {
		statuses = unsafe.Slice(binaryStatus, count)
	}
	contents := make([][]byte, count)
	complete := true
	for i, first := range nonEmptyList(binaries, count) {
		if first == nil || binaryLengths[i] == 0 {
			statuses[i], complete = C.CL_INVALID_VALUE, false
			continue
		}
		statuses[i], contents[i] = C.CL_SUCCESS, hostBytes(unsafe.Pointer(first), binaryLengths[i], C.CL_INVALID_VALUE)
	}
	made, err := c.core.NewProgramFromBinaries(targets, contents)
	for i, content := range contents {
		if err != nil && content != nil && errors.Is(core.CheckBinary(content), core.ErrInvalidBinary) {
			statuses[i] = C.CL_INVALID_BINARY
		}
	}
	require(complete, C.CL_INVALID_VALUE)
	c.check(err)
	return c.publishProgram(made)
}

// No device has built-in kernels, so every name is wrong.
//
//export broodCreateProgramWithBuiltInKernels
func broodCreateProgramWithBuiltInKernels(context C.cl_context, count C.cl_uint, deviceList *C.cl_device_id, _ *C.char, status *C.cl_int) C.cl_program {
	defer answer(status)
	contextOf(context)
	each(nonEmptyList(deviceList, count), deviceOf)
	refuse(C.CL_INVALID_VALUE)
	return nil
}

//export broodRetainProgram
func broodRetainProgram(handle C.cl_program) (status C.cl_int) {
	defer answer(&status)
	programOf(handle).retain(C.CL_INVALID_PROGRAM)
	return
}

//export broodReleaseProgram
func broodReleaseProgram(handle C.cl_program) (status C.cl_int) {
	defer answer(&status)
	programOf(handle).release(C.CL_INVALID_PROGRAM)
	return
}

//export broodGetProgramInfo
func broodGetProgramInfo(handle C.cl_program, name C.cl_program_info, capacity C.size_t, value unsafe.Pointer, size *C.size_t) (status C.cl_int) {
	defer answer(&status)
	p := programOf(handle)
	if name == C.CL_PROGRAM_BINARIES {
		p.replyWithBinaries(capacity, (**byte)(value), size)
	} else {
		reply(p.info(name), capacity, value, size)
	}
	return
}

func (p *clProgram) info(name C.cl_program_info) []byte {
	switch name {
	case C.CL_PROGRAM_REFERENCE_COUNT:
		return p.referenceCount()
	case C.CL_PROGRAM_CONTEXT:
		return bytesOf(p.context.address)
	case C.CL_PROGRAM_NUM_DEVICES:
		return bytesOf(C.cl_uint(len(p.core.Devices())))
	case C.CL_PROGRAM_DEVICES:
		return bytesOf(each(p.core.Devices(), deviceHandle)...)
	case C.CL_PROGRAM_SOURCE:
		return text(string(p.core.Source()))
	case C.CL_PROGRAM_IL:
		return p.core.IL()
	case C.CL_PROGRAM_BINARY_SIZES:
		return bytesOf(each(p.core.Devices(), func(d *core.Device) C.size_t { return C.size_t(len(p.binary(d))) })...)
	case C.CL_PROGRAM_NUM_KERNELS:
		return bytesOf(C.size_t(len(p.kernelNames())))
	case C.CL_PROGRAM_KERNEL_NAMES:
		return text(strings.Join(p.kernelNames(), ";"))
	case C.CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, C.CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
		return boolean(false)
	}
	return unknownQuery()
}

// replyWithBinaries serves the one query whose value the host fills in: it says where each goes.
func (p *clProgram) replyWithBinaries(capacity C.size_t, places **byte, size *C.size_t) {
	targets := p.core.Devices()
	needed := C.size_t(len(targets)) * C.size_t(unsafe.Sizeof(places))
	if places != nil {
		require(capacity >= needed, C.CL_INVALID_VALUE)
		for i, place := range unsafe.Slice(places, len(targets)) {
			if place != nil {
				binary := p.binary(targets[i])
				copy(unsafe.Slice(place, len(binary)), binary)
			}
		}
	}
	store(size, needed)
}

func (p *clProgram) binary(d *core.Device) []byte {
	binary, err := p.core.Binary(d)
	p.context.check(err)
	return binary
}

func (p *clProgram) kernelNames() []string {
	kernels, err := p.core.Kernels()
	p.context.check(err)
	return each(kernels, func(k program.Kernel) string { return k.Name })
}
