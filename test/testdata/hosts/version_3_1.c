// What OpenCL 3.1 adds to the API.
#include "host.h"

typedef cl_int suggest_call(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, size_t *);

static cl_kernel kernel_with(struct host h, const char *attribute) {
    const char *source = SOURCE(ATTRIBUTE kernel void k(global int *out, local int *unused, local int *used) {
        *used = get_enqueued_local_size(0) << 16 | get_enqueued_local_size(1);
        barrier(CLK_LOCAL_MEM_FENCE);
        *out = *used;
    });
    char options[128];
    snprintf(options, sizeof options, "-cl-std=CL3.1 -DATTRIBUTE=%s", attribute);
    cl_kernel kernel = MAKE(clCreateKernel, build(h, source, options), "k");
    OK(clSetKernelArg(kernel, 1, 0, NULL));
    OK(clSetKernelArg(kernel, 2, sizeof(int), NULL));
    return kernel;
}

static void suggests_what_a_launch_gets(struct host h, suggest_call *suggest, const char *attribute) {
    cl_kernel kernel = kernel_with(h, attribute);
    cl_mem out = zeroed_ints(h, 1);
    size_t global[] = {60, 50}, local[] = {0, 0, 7};
    EQUAL(suggest(h.queue, kernel, 2, NULL, global, local), CL_INVALID_KERNEL_ARGS);
    SET(kernel, 0, out);
    OK(suggest(h.queue, kernel, 2, NULL, global, local));
    OK(clEnqueueNDRangeKernel(h.queue, kernel, 2, NULL, global, NULL, NO_EVENTS));
    EQUAL(read_int(h, out, 0), local[0] << 16 | local[1]);
    EQUAL(local[2], 7);

    EQUAL(suggest(h.queue, kernel, 4, NULL, global, local), CL_INVALID_WORK_DIMENSION);
    EQUAL(suggest(h.queue, kernel, 2, NULL, NULL, local), CL_INVALID_GLOBAL_WORK_SIZE);
    EQUAL(suggest(h.queue, kernel, 2, NULL, SIZES(8, 0), local), CL_INVALID_GLOBAL_WORK_SIZE);
    EQUAL(suggest(h.queue, kernel, 2, SIZES(SIZE_MAX, 0), global, local), CL_INVALID_GLOBAL_OFFSET);
    EQUAL(suggest(h.queue, kernel, 2, NULL, global, NULL), CL_INVALID_VALUE);
    EQUAL(suggest(h.queue, NULL, 2, NULL, global, local), CL_INVALID_KERNEL);
}

static void has_identifiers(struct host h) {
    typedef struct { cl_uchar bytes[CL_UUID_SIZE_KHR]; } uuid;
    uuid device = INFO(uuid, clGetDeviceInfo, h.device, CL_DEVICE_UUID_KHR), driver = INFO(uuid, clGetDeviceInfo, h.device, CL_DRIVER_UUID_KHR);
    CHECK(memcmp(&device, &(uuid){0}, sizeof device) && memcmp(&driver, &(uuid){0}, sizeof driver) && memcmp(&device, &driver, sizeof device));
    CHECK(!INFO(cl_bool, clGetDeviceInfo, h.device, CL_DEVICE_LUID_VALID_KHR));
}

static void refuses_arguments_of_another_context(struct host h) {
    const char *source = SOURCE(kernel void k(global int *buffer, image1d_t image, sampler_t sampler, pipe int packets, queue_t queue) {});
    cl_kernel kernel = MAKE(clCreateKernel, build(h, source, "-cl-std=CL3.1"), "k");
    struct host other = open_host();
    cl_image_format format = {CL_R, CL_FLOAT};
    cl_image_desc row = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1};
    void *objects[] = {
        zeroed_ints(other, 1),
        MAKE(clCreateImage, other.context, 0, &format, &row, NULL),
        MAKE(clCreateSamplerWithProperties, other.context, NULL),
        MAKE(clCreatePipe, other.context, 0, sizeof(int), 1, NULL),
        queue_with(other, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
    };
    for (cl_uint i = 0; i < sizeof objects / sizeof *objects; i++) EQUAL(clSetKernelArg(kernel, i, sizeof *objects, objects + i), CL_INVALID_CONTEXT);
}

static void needs_shared_memory_only_to_use_it(struct host h) {
    cl_kernel kernel = kernel_with(h, "");
    cl_int to_use = INFO(cl_bitfield, clGetDeviceInfo, h.device, CL_DEVICE_SVM_CAPABILITIES) ? CL_SUCCESS : CL_INVALID_OPERATION;
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof(cl_bool), &(cl_bool){CL_FALSE}));
    EQUAL(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof(cl_bool), &(cl_bool){CL_TRUE}), to_use);
    EQUAL(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, NULL), to_use);
    EQUAL(clSetKernelExecInfo(kernel, 0, 0, NULL), CL_INVALID_VALUE);
}

// The list of approved names in Khronos's tests lacks these two, though the spec has them.
static void names_no_extension_that_khronos_refuses(struct host h) {
    const char *names = TEXT(clGetDeviceInfo, h.device, CL_DEVICE_EXTENSIONS);
    CHECK(!strstr(names, "cl_khr_work_group_uniform_arithmetic") && !strstr(names, "cl_khr_spirv_extended_debug_info"));
}

int main(void) {
    struct host h = open_host();
    cl_icd_dispatch *table = *(cl_icd_dispatch **)h.queue;
    suggest_call **slot = (suggest_call **)&table->clSetContextDestructorCallback + 1; // as a loader for 3.1 finds it
    suggests_what_a_launch_gets(h, *slot, "");
    suggests_what_a_launch_gets(h, clGetExtensionFunctionAddressForPlatform(h.platform, "clGetKernelSuggestedLocalWorkSizeKHR"),
                                "__attribute__((reqd_work_group_size(3,5,1)))");
    has_identifiers(h);
    refuses_arguments_of_another_context(h);
    needs_shared_memory_only_to_use_it(h);
    names_no_extension_that_khronos_refuses(h);
    EQUAL(INFO(cl_bitfield, clGetDeviceInfo, h.device, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR), 3);
}
