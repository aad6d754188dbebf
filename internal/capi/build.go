package capi

// #include "callback.h"
import "C"

import (
	"errors"
	"strings"
	"unsafe"

	"brood/internal/runtime/core"
	"brood/internal/toolchain/binary"
)

// buildStep holds the arguments that clBuildProgram, clCompileProgram and clLinkProgram share. Each
// does its work before it returns, as the spec allows even with a callback.
type buildStep struct {
	devices  []*core.Device
	options  string
	callback C.program_callback
	userData unsafe.Pointer
}

func newBuildStep(deviceCount C.cl_uint, deviceList *C.cl_device_id, options *C.char, callback C.program_callback, userData unsafe.Pointer) buildStep {
	require(callback != nil || userData == nil, C.CL_INVALID_VALUE)
	text := string(hostText(options, core.MaxOptionBytes+1)) // enough for the core to refuse
	return buildStep{each(list(deviceList, deviceCount, C.CL_INVALID_VALUE), deviceOf), text, callback, userData}
}

// wasTried reports whether a step got as far as the compiler, so that the build log has the result.
func wasTried(err error) bool {
	return err == nil || errors.Is(err, core.ErrBuildFailed) || errors.Is(err, core.ErrInvalidOptions)
}

// finish calls back, and ends the call with the step's own code for each kind of failure.
func (s buildStep) finish(c *clContext, program C.cl_program, err error, invalidOptions, failed C.cl_int) {
	if !wasTried(err) {
		c.check(err)
	}
	if s.callback != nil {
		C.call_program(s.callback, program, s.userData)
	}
	require(!errors.Is(err, core.ErrInvalidOptions), invalidOptions)
	require(err == nil, failed)
}

//export broodBuildProgram
func broodBuildProgram(handle C.cl_program, deviceCount C.cl_uint, deviceList *C.cl_device_id, options *C.char,
	callback C.program_callback, userData unsafe.Pointer,
) (status C.cl_int) {
	defer answer(&status)
	p := programOf(handle)
	step := newBuildStep(deviceCount, deviceList, options, callback, userData)
	err := p.core.Build(step.devices, step.options)
	if err == nil {
		p.hidesParameters.Store(p.core.Source() != nil && options != nil && !strings.Contains(step.options, "-cl-kernel-arg-info"))
	}
	step.finish(p.context, handle, err, C.CL_INVALID_BUILD_OPTIONS, C.CL_BUILD_PROGRAM_FAILURE)
	return
}

//export broodCompileProgram
func broodCompileProgram(handle C.cl_program, deviceCount C.cl_uint, deviceList *C.cl_device_id, options *C.char,
	headerCount C.cl_uint, headerList *C.cl_program, headerNames **C.char, callback C.program_callback, userData unsafe.Pointer,
) (status C.cl_int) {
	defer answer(&status)
	p := programOf(handle)
	step := newBuildStep(deviceCount, deviceList, options, callback, userData)
	sources, headers := list(headerList, headerCount, C.CL_INVALID_VALUE), map[string][]byte{}
	for i, given := range list(headerNames, headerCount, C.CL_INVALID_VALUE) {
		require(given != nil, C.CL_INVALID_VALUE)
		name, header := C.GoString(given), programOf(sources[i])
		require(header.context == p.context, C.CL_INVALID_CONTEXT)
		if _, repeated := headers[name]; !repeated {
			headers[name] = header.core.Source()
		}
	}
	err := p.core.Compile(step.devices, step.options, headers)
	step.finish(p.context, handle, err, C.CL_INVALID_COMPILER_OPTIONS, C.CL_COMPILE_PROGRAM_FAILURE)
	return
}

// A link that fails still returns its program, which has the log.
//
//export broodLinkProgram
func broodLinkProgram(context C.cl_context, deviceCount C.cl_uint, deviceList *C.cl_device_id, options *C.char,
	inputCount C.cl_uint, inputList *C.cl_program, callback C.program_callback, userData unsafe.Pointer, status *C.cl_int,
) (linked C.cl_program) {
	defer answer(status)
	c := contextOf(context)
	step := newBuildStep(deviceCount, deviceList, options, callback, userData)
	inputs := each(nonEmptyList(inputList, inputCount), func(handle C.cl_program) *core.Program { return programOf(handle).core })
	made, err := c.core.Link(step.devices, step.options, inputs)
	if wasTried(err) {
		linked = c.publishProgram(made)
	}
	step.finish(c, linked, err, C.CL_INVALID_LINKER_OPTIONS, C.CL_LINK_PROGRAM_FAILURE)
	return linked
}

//export broodGetProgramBuildInfo
func broodGetProgramBuildInfo(handle C.cl_program, device C.cl_device_id, name C.cl_program_build_info,
	capacity C.size_t, value unsafe.Pointer, size *C.size_t,
) (status C.cl_int) {
	defer answer(&status)
	p := programOf(handle)
	build, err := p.core.BuildInfo(deviceOf(device))
	p.context.check(err)
	reply(buildInfo(build, name), capacity, value, size)
	return
}

var (
	buildStatuses = map[core.BuildStatus]C.cl_build_status{
		core.NotBuilt:    C.CL_BUILD_NONE,
		core.Building:    C.CL_BUILD_IN_PROGRESS,
		core.BuildFailed: C.CL_BUILD_ERROR,
		core.Built:       C.CL_BUILD_SUCCESS,
	}
	binaryTypes = map[binary.Kind]C.cl_program_binary_type{
		binary.None:       C.CL_PROGRAM_BINARY_TYPE_NONE,
		binary.Object:     C.CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
		binary.Library:    C.CL_PROGRAM_BINARY_TYPE_LIBRARY,
		binary.Executable: C.CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
	}
)

func buildInfo(build core.BuildInfo, name C.cl_program_build_info) []byte {
	switch name {
	case C.CL_PROGRAM_BUILD_STATUS:
		return bytesOf(buildStatuses[build.Status])
	case C.CL_PROGRAM_BUILD_OPTIONS:
		return text(build.Options)
	case C.CL_PROGRAM_BUILD_LOG:
		return text(build.Log)
	case C.CL_PROGRAM_BINARY_TYPE:
		return bytesOf(binaryTypes[build.Kind])
	case C.CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
		return bytesOf(C.size_t(build.VariableBytes))
	}
	return unknownQuery()
}
