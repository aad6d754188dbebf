// cl_intel_unified_shared_memory.
#include <pthread.h>
#include <stdint.h>

#include "host.h"

static cl_platform_id platform;
#define CALL(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))
#define ASK(type, pointer, name) INFO(type, CALL(clGetMemAllocInfoINTEL), h.context, pointer, CL_MEM_ALLOC_##name##_INTEL)
#define FLAGS(flags) ((cl_mem_properties_intel[]){CL_MEM_ALLOC_FLAGS_INTEL, flags, 0})

static void expect_allocation(struct host h, char *start, size_t size, cl_uint type, cl_device_id device, cl_bitfield flags) {
    CHECK((uintptr_t)start % 128 == 0);
    EQUAL(ASK(cl_uint, start + size - 1, TYPE), type);
    EQUAL(ASK(void *, start + size - 1, BASE_PTR), start);
    EQUAL(ASK(size_t, start, SIZE), size);
    EQUAL(ASK(cl_device_id, start, DEVICE), device);
    EQUAL(ASK(cl_bitfield, start, FLAGS), flags);
    EQUAL(ASK(cl_uint, start + size, TYPE), CL_MEM_TYPE_UNKNOWN_INTEL);
    EQUAL(CALL(clMemFreeINTEL)(h.context, start + 1), CL_INVALID_VALUE);
    OK(CALL(clMemFreeINTEL)(h.context, start));
    EQUAL(ASK(cl_uint, start, TYPE), CL_MEM_TYPE_UNKNOWN_INTEL);
    EQUAL(CALL(clMemFreeINTEL)(h.context, start), CL_INVALID_VALUE);
}

static void allocations(struct host h) {
    const cl_bitfield on_host = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, on_device = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL;
    expect_allocation(h, MAKE(CALL(clHostMemAllocINTEL), h.context, NULL, 10, 0), 10, CL_MEM_TYPE_HOST_INTEL, NULL, 0);
    expect_allocation(h, MAKE(CALL(clDeviceMemAllocINTEL), h.context, h.device, NULL, 5000, 4), 5000, CL_MEM_TYPE_DEVICE_INTEL, h.device, 0);
    expect_allocation(h, MAKE(CALL(clSharedMemAllocINTEL), h.context, NULL, FLAGS(on_host), 7, 0), 7, CL_MEM_TYPE_SHARED_INTEL, NULL, on_host);
    void *svm = clSVMAlloc(h.context, 0, 8, 0);
    CHECK(ASK(cl_uint, svm, TYPE) == CL_MEM_TYPE_UNKNOWN_INTEL && !ASK(void *, svm, BASE_PTR) && !ASK(size_t, svm, SIZE));
    EQUAL(CALL(clMemFreeINTEL)(h.context, svm), CL_INVALID_VALUE);
    OK(CALL(clMemBlockingFreeINTEL)(h.context, NULL));

    REFUSED(CL_INVALID_BUFFER_SIZE, CALL(clHostMemAllocINTEL), h.context, NULL, 0, 0);
    REFUSED(CL_INVALID_BUFFER_SIZE, CALL(clHostMemAllocINTEL), h.context, NULL, SIZE_MAX, 0);
    REFUSED(CL_INVALID_VALUE, CALL(clHostMemAllocINTEL), h.context, NULL, 8, 24);
    REFUSED(CL_INVALID_PROPERTY, CALL(clHostMemAllocINTEL), h.context, FLAGS(on_host), 8, 0);
    REFUSED(CL_INVALID_PROPERTY, CALL(clSharedMemAllocINTEL), h.context, h.device, FLAGS(on_host | on_device), 8, 0);
    REFUSED(CL_INVALID_DEVICE, CALL(clDeviceMemAllocINTEL), h.context, NULL, NULL, 8, 0);
}

static cl_command_type type_of(cl_event event) { return INFO(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE); }

static void commands(struct host h) {
    int *numbers = MAKE(CALL(clDeviceMemAllocINTEL), h.context, h.device, NULL, 8 * sizeof(int), 0), seven = 7, copy[8];
    cl_kernel add_id = MAKE(clCreateKernel, build(h, "kernel void k(global int *p) { p[get_global_id(0)] += get_global_id(0); }", NULL), "k");
    OK(CALL(clSetKernelArgMemPointerINTEL)(add_id, 0, numbers + 2));
    OK(clSetKernelExecInfo(add_id, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, sizeof(cl_bool), &(cl_bool){CL_TRUE}));
    OK(clSetKernelExecInfo(add_id, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof numbers, &numbers));
    cl_event filled, migrated, advised, copied;
    OK(CALL(clEnqueueMemFillINTEL)(h.queue, numbers, &seven, sizeof seven, sizeof copy, 0, NULL, &filled));
    OK(CALL(clEnqueueMigrateMemINTEL)(h.queue, numbers, sizeof copy, 0, 0, NULL, &migrated));
    OK(CALL(clEnqueueMemAdviseINTEL)(h.queue, numbers, sizeof copy, 0, 0, NULL, &advised));
    OK(clEnqueueNDRangeKernel(h.queue, add_id, 1, NULL, SIZES(5), NULL, NO_EVENTS));
    OK(CALL(clEnqueueMemcpyINTEL)(h.queue, CL_TRUE, copy, numbers, sizeof copy, 0, NULL, &copied));
    CHECK(memcmp(copy, (int[]){7, 7, 7, 8, 9, 10, 11, 7}, sizeof copy) == 0);
    CHECK(type_of(filled) == CL_COMMAND_MEMFILL_INTEL && type_of(migrated) == CL_COMMAND_MIGRATEMEM_INTEL);
    CHECK(type_of(advised) == CL_COMMAND_MEMADVISE_INTEL && type_of(copied) == CL_COMMAND_MEMCPY_INTEL);
    EQUAL(CALL(clEnqueueMemcpyINTEL)(h.queue, CL_TRUE, numbers, numbers + 1, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    EQUAL(CALL(clEnqueueMemFillINTEL)(h.queue, numbers, &seven, 3, 6, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(CALL(clEnqueueMemFillINTEL)(h.queue, NULL, &seven, sizeof seven, 0, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(CALL(clEnqueueMemcpyINTEL)(h.queue, CL_TRUE, numbers, NULL, 0, NO_EVENTS), CL_INVALID_VALUE);
}

static void *complete_soon(void *event) {
    usleep(20000);
    OK(clSetUserEventStatus(event, CL_COMPLETE));
    return NULL;
}

static void blocking_free(struct host h) {
    int *number = MAKE(CALL(clSharedMemAllocINTEL), h.context, h.device, NULL, sizeof(int), 0), copy = 0;
    *number = 42;
    cl_event gate = MAKE(clCreateUserEvent, h.context);
    OK(CALL(clEnqueueMemcpyINTEL)(queue_with(h, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), CL_FALSE, &copy, number, sizeof copy, 1, &gate, NULL));
    EQUAL(CALL(clMemBlockingFreeINTEL)(h.context, &copy), CL_INVALID_VALUE); // without waiting
    pthread_t thread;
    OK(pthread_create(&thread, NULL, complete_soon, gate));
    OK(CALL(clMemBlockingFreeINTEL)(h.context, number));
    EQUAL(copy, 42);
    OK(pthread_join(thread, NULL));
}

int main(void) {
    struct host h = open_host();
    platform = h.platform;
    CONTAINS(TEXT(clGetDeviceInfo, h.device, CL_DEVICE_EXTENSIONS), "cl_intel_unified_shared_memory");
    for (cl_device_info name = CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL; name <= CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL; name++)
        CHECK(INFO(cl_bitfield, clGetDeviceInfo, h.device, name) & CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL);
    allocations(h);
    commands(h);
    blocking_free(h);
}
