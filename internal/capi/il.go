package capi

/*
#include "opencl.h"

// cl_khr_spirv_queries, which Debian 12's headers lack.
enum { BROOD_SPIRV_INSTRUCTION_SETS = 0x12B9, BROOD_SPIRV_EXTENSIONS, BROOD_SPIRV_CAPABILITIES };
*/
import "C"

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"brood/internal/contract/feature"
	"brood/internal/contract/spv"
	"brood/internal/device"
	"brood/internal/runtime/core"
)

//export broodCreateProgramWithIL
func broodCreateProgramWithIL(context C.cl_context, il unsafe.Pointer, length C.size_t, status *C.cl_int) C.cl_program {
	defer answer(status)
	c := contextOf(context)
	require(il != nil && length > 0, C.CL_INVALID_VALUE)
	c.check(core.CheckSourceSize(uint64(length)))
	made, err := c.core.NewProgramFromIL(core.Source{Text: bytes.Clone(hostBytes(il, length, C.CL_INVALID_VALUE))})
	c.check(err)
	return c.publishProgram(made)
}

//export broodCreateProgramWithILKHR
func broodCreateProgramWithILKHR(context C.cl_context, il unsafe.Pointer, length C.size_t, status *C.cl_int) C.cl_program {
	return broodCreateProgramWithIL(context, il, length, status)
}

//export broodSetProgramSpecializationConstant
func broodSetProgramSpecializationConstant(handle C.cl_program, id C.cl_uint, size C.size_t, value unsafe.Pointer) (status C.cl_int) {
	defer answer(&status)
	p := programOf(handle)
	require(p.core.IL() != nil, C.CL_INVALID_PROGRAM)
	require(p.core.SpecializationSize(uint32(id)) > 0, C.CL_INVALID_SPEC_ID)
	require(value != nil, C.CL_INVALID_VALUE)
	p.context.check(p.core.Specialize(uint32(id), hostBytes(value, size, C.CL_INVALID_VALUE)))
	return
}

func intermediateLanguages(d *device.Description) deviceInfo {
	var versions []feature.Feature
	var names []string
	for minor := range spv.MaxMinorVersion + 1 {
		versions = append(versions, feature.Feature{Name: "SPIR-V", Version: feature.Version{Major: 1, Minor: minor}})
		names = append(names, fmt.Sprint("SPIR-V_1.", minor))
	}
	extensions, capabilities := spv.Advertised(d.Target.Language)
	return deviceInfo{
		C.CL_DEVICE_IL_VERSION:         text(strings.Join(names, " ")),
		C.CL_DEVICE_ILS_WITH_VERSION:   namesAndVersions(versions),
		C.BROOD_SPIRV_INSTRUCTION_SETS: bytesOf(each(spv.InstructionSets, lastingText)...),
		C.BROOD_SPIRV_EXTENSIONS:       bytesOf(each(extensions, lastingText)...),
		C.BROOD_SPIRV_CAPABILITIES:     bytesOf(capabilities...),
	}
}

var lastingTexts sync.Map

// lastingText returns the address of a C string that is never freed, for the queries that hand out pointers.
func lastingText(name string) uintptr {
	address, _ := lastingTexts.LoadOrStore(name, sync.OnceValue(func() uintptr { return uintptr(unsafe.Pointer(C.CString(name))) }))
	return address.(func() uintptr)()
}
