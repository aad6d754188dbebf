package capi

// #include "attachment.h"
import "C"

import (
	"maps"
	"slices"
	"strings"

	"brood/internal/contract/feature"
	"brood/internal/contract/imaging"
	"brood/internal/contract/release"
	"brood/internal/device"
)

// deviceInfo holds the value of every device query.
type deviceInfo map[C.cl_device_info][]byte

const (
	// maxConstantBytes and maxVariableBytes are what Brood promises. Nothing stops at them.
	maxConstantBytes = 64 << 20
	maxVariableBytes = 64 << 20
	// maxPipeArgs is twice what the spec asks. Nothing stops at it, but hundreds of pipes compile slowly.
	maxPipeArgs = 32
	// maxImageArgs is the most that the spec asks of any kind of image, and of samplers. Nothing stops at it.
	maxImageArgs = 128
	// maxTypeBytes is the size of a long16.
	maxTypeBytes = 128
)

func describeDevice(d *device.Description) deviceInfo {
	info := deviceInfo{}
	for _, part := range []deviceInfo{
		identity(d), identifiers(d), limits(d), arithmetic(d), dotProducts(d), clocks(), language(d), queuesAndPipes(d), images(d), subGroups(d),
		floatAtomics(d), intermediateLanguages(d), unifiedMemory(d), commandBuffers(), absences(),
	} {
		maps.Copy(info, part)
	}
	return info
}

func supports(d *device.Description, name string) bool {
	return slices.Contains(d.Target.Language, name)
}

func identity(d *device.Description) deviceInfo {
	types := map[device.Kind]C.cl_device_type{device.CPU: cpuType, device.GPU: C.CL_DEVICE_TYPE_GPU}
	return deviceInfo{
		C.CL_DEVICE_TYPE:            bytesOf(types[d.Kind]),
		C.CL_DEVICE_NAME:            text(d.Name),
		C.CL_DEVICE_VENDOR:          text(d.Vendor),
		C.CL_DEVICE_VENDOR_ID:       bytesOf(C.cl_uint(d.VendorID)),
		C.CL_DEVICE_PLATFORM:        bytesOf(platform),
		C.CL_DEVICE_PROFILE:         text("FULL_PROFILE"),
		C.CL_DEVICE_VERSION:         text(C.BROOD_PLATFORM_VERSION),
		C.CL_DEVICE_NUMERIC_VERSION: bytesOf[C.cl_version](C.BROOD_NUMERIC_VERSION),
		C.CL_DRIVER_VERSION:         text(release.Version),
		// This is the spec's way to say that no version has been passed.
		C.CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: text("v0000-01-01-00"),

		C.CL_DEVICE_AVAILABLE:                   boolean(true),
		C.CL_DEVICE_COMPILER_AVAILABLE:          boolean(true),
		C.CL_DEVICE_LINKER_AVAILABLE:            boolean(true),
		C.CL_DEVICE_ENDIAN_LITTLE:               boolean(true),
		C.CL_DEVICE_HOST_UNIFIED_MEMORY:         boolean(d.SharesHostMemory),
		C.CL_DEVICE_SVM_CAPABILITIES:            bytesOf(flagIf(d.SharesHostMemory, svmCapabilities)),
		C.CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: boolean(true),
		C.CL_DEVICE_ADDRESS_BITS:                bytesOf[C.cl_uint](64),
		C.CL_DEVICE_REFERENCE_COUNT:             bytesOf[C.cl_uint](1),
		C.CL_DEVICE_EXECUTION_CAPABILITIES:      bytesOf[C.cl_device_exec_capabilities](C.CL_EXEC_KERNEL),
		C.CL_DEVICE_PROFILING_TIMER_RESOLUTION:  bytesOf[C.size_t](1),
	}
}

func identifiers(d *device.Description) deviceInfo {
	driver := device.UUIDOf("Brood " + release.Version)
	return deviceInfo{
		C.CL_DEVICE_UUID_KHR: d.UUID[:],
		C.CL_DRIVER_UUID_KHR: driver[:],
		// These are for Windows.
		C.CL_DEVICE_LUID_VALID_KHR: boolean(false),
		C.CL_DEVICE_LUID_KHR:       make([]byte, C.CL_LUID_SIZE_KHR),
		C.CL_DEVICE_NODE_MASK_KHR:  bytesOf[C.cl_uint](0),
	}
}

func limits(d *device.Description) deviceInfo {
	group := C.size_t(d.MaxGroupSize)
	localMemory := map[device.Kind]C.cl_device_local_mem_type{device.CPU: C.CL_GLOBAL, device.GPU: C.CL_LOCAL}
	return deviceInfo{
		C.CL_DEVICE_MAX_COMPUTE_UNITS:                  bytesOf(C.cl_uint(d.ComputeUnits)),
		C.CL_DEVICE_MAX_CLOCK_FREQUENCY:                bytesOf(C.cl_uint(d.ClockMHz)),
		C.CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:           bytesOf[C.cl_uint](maxDimensions),
		C.CL_DEVICE_MAX_WORK_ITEM_SIZES:                bytesOf(d.MaxItemSizes[:]...),
		C.CL_DEVICE_MAX_WORK_GROUP_SIZE:                bytesOf(group),
		C.CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: bytesOf(C.size_t(max(d.Target.Lanes, 1))),
		C.CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:     boolean(true),

		C.CL_DEVICE_GLOBAL_MEM_SIZE:           bytesOf(C.cl_ulong(d.GlobalMemoryBytes)),
		C.CL_DEVICE_MAX_MEM_ALLOC_SIZE:        bytesOf(C.cl_ulong(d.MaxAllocationBytes)),
		C.CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:     bytesOf[C.cl_device_mem_cache_type](C.CL_READ_WRITE_CACHE),
		C.CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:     bytesOf(C.cl_ulong(d.CacheBytes)),
		C.CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: bytesOf(C.cl_uint(d.CacheLineBytes)),
		C.CL_DEVICE_LOCAL_MEM_TYPE:            bytesOf(localMemory[d.Kind]),
		C.CL_DEVICE_LOCAL_MEM_SIZE:            bytesOf(C.cl_ulong(d.LocalMemoryBytes)),
		C.CL_DEVICE_MEM_BASE_ADDR_ALIGN:       bytesOf(C.cl_uint(d.Alignment * 8)),
		C.CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:  bytesOf[C.cl_uint](maxTypeBytes),
		C.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:  bytesOf(C.cl_ulong(min(maxConstantBytes, d.MaxAllocationBytes))),
		C.CL_DEVICE_MAX_CONSTANT_ARGS:         bytesOf(C.cl_uint(d.MaxParameterBytes / 8)),
		C.CL_DEVICE_MAX_PARAMETER_SIZE:        bytesOf(C.size_t(d.MaxParameterBytes)),
		C.CL_DEVICE_PRINTF_BUFFER_SIZE:        bytesOf(C.size_t(d.PrintfBufferBytes)),
	}
}

func arithmetic(d *device.Description) deviceInfo {
	const ieee = C.CL_FP_DENORM | C.CL_FP_INF_NAN | C.CL_FP_ROUND_TO_NEAREST
	// Conversions have these modes, and hosts written for OpenCL 1.x demand them of doubles.
	const directedRounding = C.CL_FP_ROUND_TO_ZERO | C.CL_FP_ROUND_TO_INF
	hasHalf, hasDouble := supports(d, feature.FP16), supports(d, feature.FP64)
	info := deviceInfo{
		C.CL_DEVICE_HALF_FP_CONFIG:   bytesOf(flagIf(hasHalf, ieee|C.CL_FP_FMA)),
		C.CL_DEVICE_SINGLE_FP_CONFIG: bytesOf(ieee | C.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT | flagIf(d.HasFMA, C.CL_FP_FMA)),
		C.CL_DEVICE_DOUBLE_FP_CONFIG: bytesOf(flagIf(hasDouble, ieee|C.CL_FP_FMA|directedRounding)),
	}
	for _, scalar := range []struct {
		preferred, native C.cl_device_info
		bytes             int
		isSupported       bool
	}{
		{C.CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, C.CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, 1, true},
		{C.CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, C.CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, 2, true},
		{C.CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, C.CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, 4, true},
		{C.CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, C.CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, 8, true},
		{C.CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, C.CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, 2, hasHalf},
		{C.CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, C.CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 4, true},
		{C.CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, C.CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 8, hasDouble},
	} {
		var preferred, native C.cl_uint
		if scalar.isSupported {
			// Scalar source suits a compiler that vectorizes across work-items.
			preferred, native = 1, C.cl_uint(min(max(d.Target.Lanes*4/scalar.bytes, 1), 16))
		}
		if d.Kind == device.GPU {
			native = preferred // its lanes are threads
		}
		info[scalar.preferred], info[scalar.native] = bytesOf(preferred), bytesOf(native)
	}
	return info
}

// dotProducts says that only a GPU has an instruction for them, and that it does not saturate.
func dotProducts(d *device.Description) deviceInfo {
	plain, saturating := boolean(d.Kind == device.GPU), boolean(false)
	isAccelerated := slices.Concat(plain, plain, plain, saturating, saturating, saturating) // for signed, unsigned and mixed factors
	return deviceInfo{
		C.CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR: bytesOf[C.cl_bitfield](
			C.CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR | C.CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR),
		C.CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:          isAccelerated,
		C.CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR: isAccelerated,
	}
}

// clocks has the query of cl_khr_kernel_clock, which older headers lack.
func clocks() deviceInfo {
	const query, ofDevice, ofWorkGroup, ofSubGroup = 0x1076, 1 << 0, 1 << 1, 1 << 2
	return deviceInfo{query: bytesOf[C.cl_bitfield](ofDevice | ofWorkGroup | ofSubGroup)}
}

func language(d *device.Description) deviceInfo {
	extensions := feature.Advertised(d.Target.Language)
	if d.SharesHostMemory {
		extensions = append(extensions, feature.UnifiedSharedMemory)
	}
	versions := each(feature.LanguageVersions(), func(v feature.Version) feature.Feature {
		return feature.Feature{Name: "OpenCL C", Version: v}
	})
	atomics := C.CL_DEVICE_ATOMIC_ORDER_RELAXED | C.CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
		flagIf(supports(d, feature.AtomicOrderAcqRel), C.CL_DEVICE_ATOMIC_ORDER_ACQ_REL) |
		flagIf(supports(d, feature.AtomicOrderSeqCst), C.CL_DEVICE_ATOMIC_ORDER_SEQ_CST) |
		flagIf(supports(d, feature.AtomicScopeDevice), C.CL_DEVICE_ATOMIC_SCOPE_DEVICE) |
		flagIf(supports(d, feature.AtomicScopeAllDevices), C.CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)
	var variableBytes C.size_t
	if supports(d, feature.ProgramScopeVariables) {
		variableBytes = C.size_t(min(maxVariableBytes, d.MaxAllocationBytes))
	}
	return deviceInfo{
		// This query wants the newest version that includes all earlier ones, which 3.0 does not.
		C.CL_DEVICE_OPENCL_C_VERSION:        text("OpenCL C 2.0 Brood"),
		C.CL_DEVICE_OPENCL_C_ALL_VERSIONS:   namesAndVersions(versions),
		C.CL_DEVICE_OPENCL_C_FEATURES:       namesAndVersions(feature.Select(d.Target.Language, feature.Optional)),
		C.CL_DEVICE_EXTENSIONS_WITH_VERSION: namesAndVersions(extensions),
		C.CL_DEVICE_EXTENSIONS:              text(strings.Join(each(extensions, func(f feature.Feature) string { return f.Name }), " ")),

		C.CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:           boolean(supports(d, feature.GenericAddressSpace)),
		C.CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: boolean(supports(d, feature.WorkGroupCollectives)),
		C.CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:                bytesOf(variableBytes),
		C.CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:    bytesOf(variableBytes),

		C.CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: bytesOf(atomics),
		C.CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:  bytesOf(atomics | C.CL_DEVICE_ATOMIC_ORDER_ACQ_REL | C.CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
		// Zero asks for each type's natural alignment.
		C.CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT: bytesOf[C.cl_uint](0),
		C.CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:   bytesOf[C.cl_uint](0),
		C.CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:    bytesOf[C.cl_uint](0),
	}
}

// The queries and capabilities of cl_ext_float_atomics, which older headers lack.
const (
	singleAtomicsQuery, doubleAtomicsQuery, halfAtomicsQuery = 0x4231, 0x4232, 0x4233

	globalLoadStore, globalAdd, globalMinMax = 1 << 0, 1 << 1, 1 << 2
	localLoadStore, localAdd, localMinMax    = 1 << 16, 1 << 17, 1 << 18
)

func floatAtomics(d *device.Description) deviceInfo {
	if !supports(d, feature.FloatAtomics) {
		return nil
	}
	all := bytesOf[C.cl_bitfield](globalLoadStore | globalAdd | globalMinMax | localLoadStore | localAdd | localMinMax)
	return deviceInfo{singleAtomicsQuery: all, doubleAtomicsQuery: all, halfAtomicsQuery: bytesOf[C.cl_bitfield](0)}
}

func queuesAndPipes(d *device.Description) deviceInfo {
	enqueues, hasPipes := supports(d, feature.DeviceEnqueue), supports(d, feature.Pipes)
	var pipeArgs C.cl_uint
	if hasPipes {
		pipeArgs = maxPipeArgs
	}
	return deviceInfo{
		C.CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:       bytesOf[C.cl_command_queue_properties](hostQueueFlags),
		C.CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:     bytesOf(flagIf(enqueues, hostQueueFlags)),
		C.CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:    bytesOf(flagIf(enqueues, C.CL_DEVICE_QUEUE_SUPPORTED|C.CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT)),
		C.CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: bytesOf(C.cl_uint(d.PreferredQueueBytes)),
		C.CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:       bytesOf(C.cl_uint(min(d.MaxQueueBytes, C.CL_UINT_MAX))),
		C.CL_DEVICE_MAX_ON_DEVICE_QUEUES:           bytesOf(C.cl_uint(d.MaxQueues)),
		C.CL_DEVICE_MAX_ON_DEVICE_EVENTS:           bytesOf(C.cl_uint(d.MaxEvents)),

		C.CL_DEVICE_PIPE_SUPPORT:                 boolean(hasPipes),
		C.CL_DEVICE_MAX_PIPE_ARGS:                bytesOf(pipeArgs),
		C.CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: bytesOf(C.cl_uint(d.MaxPipeReservations)),
		C.CL_DEVICE_PIPE_MAX_PACKET_SIZE:         bytesOf(C.cl_uint(d.MaxPipePacketBytes)),
	}
}

func images(d *device.Description) deviceInfo {
	const maxPixelBytes = 16
	arguments, onePixel := bytesOf[C.cl_uint](maxImageArgs), bytesOf[C.cl_uint](1)
	return deviceInfo{
		C.CL_DEVICE_IMAGE_SUPPORT:                boolean(true),
		C.CL_DEVICE_MAX_READ_IMAGE_ARGS:          arguments,
		C.CL_DEVICE_MAX_WRITE_IMAGE_ARGS:         arguments,
		C.CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:    arguments,
		C.CL_DEVICE_MAX_SAMPLERS:                 arguments,
		C.CL_DEVICE_IMAGE_PITCH_ALIGNMENT:        onePixel,
		C.CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: onePixel,
		C.CL_DEVICE_IMAGE2D_MAX_WIDTH:            bytesOf[C.size_t](imaging.Max2DSide),
		C.CL_DEVICE_IMAGE2D_MAX_HEIGHT:           bytesOf[C.size_t](imaging.Max2DSide),
		C.CL_DEVICE_IMAGE3D_MAX_WIDTH:            bytesOf[C.size_t](imaging.Max3DSide),
		C.CL_DEVICE_IMAGE3D_MAX_HEIGHT:           bytesOf[C.size_t](imaging.Max3DSide),
		C.CL_DEVICE_IMAGE3D_MAX_DEPTH:            bytesOf[C.size_t](imaging.Max3DSide),
		C.CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:        bytesOf(C.size_t(min(imaging.MaxBufferRow, d.MaxAllocationBytes/maxPixelBytes))),
		C.CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:         bytesOf[C.size_t](imaging.MaxLayers),
	}
}

// absences has the queries on what no device of Brood's offers. Each gives a zero of its type.
func absences() deviceInfo {
	return deviceInfo{
		C.CL_DEVICE_ERROR_CORRECTION_SUPPORT:      boolean(false),
		C.CL_DEVICE_BUILT_IN_KERNELS:              text(""),
		C.CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: nil,
	}
}

func versionOf(v feature.Version) C.cl_version {
	return C.cl_version((v.Major<<C.CL_VERSION_MINOR_BITS|v.Minor)<<C.CL_VERSION_PATCH_BITS | v.Patch)
}

func namesAndVersions(features []feature.Feature) []byte {
	return bytesOf(each(features, func(f feature.Feature) C.cl_name_version {
		entry := C.cl_name_version{version: versionOf(f.Version)}
		copy(bytesOf(entry.name[:len(entry.name)-1]...), f.Name)
		return entry
	})...)
}
