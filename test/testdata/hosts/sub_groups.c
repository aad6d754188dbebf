// The queries on sub-groups agree with what kernels see.
#include "host.h"

#define ASK(kernel, name, input) INFO(size_t, clGetKernelSubGroupInfo, kernel, h.device, name, sizeof(input), &(input))

static void check_size(struct host h, const char *options, size_t size, size_t required) {
    cl_program program = build(h, SOURCE(ATTRIBUTE kernel void k(global int *out) { *out = get_max_sub_group_size(); }), options);
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    size_t local[] = {5, 3, 3}, max_count = INFO(size_t, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE) / size;
    EQUAL(result_of(h, program), size);
    EQUAL(ASK(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, local), size);
    EQUAL(ASK(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, local), 45 / size + 1);
    EQUAL(ASK(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, local), required);
    EQUAL(ASK(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, local), max_count);
    CHECK(INFO(cl_uint, clGetDeviceInfo, h.device, CL_DEVICE_MAX_NUM_SUB_GROUPS) >= max_count);
    EQUAL(ASK(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, max_count), max_count * size);
    max_count++;
    EQUAL(ASK(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, max_count), 0);
}

int main(void) {
    struct host h = open_host();
    CHECK(INFO(cl_bool, clGetDeviceInfo, h.device, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS));
    check_size(h, "-cl-std=CL2.0 -DATTRIBUTE=", 16, 0);
    check_size(h, "-cl-std=CL3.0 -DATTRIBUTE=__attribute__((intel_reqd_sub_group_size(8)))", 8, 8);
    CONTAINS(failed_build(h, "__attribute__((intel_reqd_sub_group_size(5))) kernel void k(void) {}"), "8, 16 or 32");

    cl_kernel kernel = MAKE(clCreateKernel, build(h, "kernel void k(void) {}", NULL), "k");
    __typeof__(&clGetKernelSubGroupInfo) ask = clGetExtensionFunctionAddressForPlatform(h.platform, "clGetKernelSubGroupInfoKHR");
    const cl_kernel_sub_group_info count = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
    size_t local[] = {33, SIZE_MAX, 1, 1};
    EQUAL(INFO(size_t, ask, kernel, NULL, count, sizeof *local, local), 3);
    EQUAL(ask(kernel, NULL, count, sizeof *local, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
    EQUAL(ask(kernel, NULL, count, sizeof *local - 1, local, 0, NULL, NULL), CL_INVALID_VALUE);
    EQUAL(ask(kernel, NULL, count, 2 * sizeof *local, local, 0, NULL, NULL), CL_INVALID_VALUE);
    EQUAL(ask(kernel, NULL, count, sizeof local, local, 0, NULL, NULL), CL_INVALID_VALUE);
    EQUAL(ask(kernel, NULL, 0, sizeof *local, local, 0, NULL, NULL), CL_INVALID_VALUE);
    EQUAL(ask(NULL, NULL, count, sizeof *local, local, 0, NULL, NULL), CL_INVALID_KERNEL);
}
