// The mistakes that need the host's help, in a kernel and in its child, from source and from SPIR-V.
#include "fault.h"

static const char *source = "kernel void direct(global int *p) { *p = 1; }\n"
                            "kernel void in_child(global int *p) {\n"
                            "    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *p = 1; });\n"
                            "}";

static cl_program from_source(struct host h) { return build(h, source, "-cl-std=CL2.0"); }

static cl_program from_spirv(struct host h) {
    static char module[1 << 16];
    setenv("SOURCE", source, 1);
    FILE *compiler = popen("echo \"$SOURCE\" | clang-15 -target spir64 -x cl -cl-std=CL2.0 -O0 -gline-tables-only -c -emit-llvm -o - - | llvm-spirv-15 -o - -", "r");
    size_t size = fread(module, 1, sizeof module, compiler);
    EQUAL(pclose(compiler), 0);
    cl_program program = MAKE(clCreateProgramWithIL, h.context, module, size);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

static void expect_both_kinds(struct host h, cl_program program, const char *name, const char *read_only, const char *released) {
    cl_kernel kernel = kernel_on(program, name, zeroed_ints(h, 1));
    succeeds(h, kernel, 1, 1);
    cl_mem constants = MAKE(clCreateBuffer, h.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof(int), &(int){7});
    SET(kernel, 0, constants);
    CONTAINS(failure_of(h, kernel, 1, 1), read_only);
    EQUAL(read_int(h, constants, 0), 7);

    void *shared = clSVMAlloc(h.context, 0, sizeof(int), 0);
    OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    succeeds(h, kernel, 1, 1);
    clSVMFree(h.context, shared);
    CONTAINS(failure_of(h, kernel, 1, 1), released);
}

static void check(cl_program (*make)(struct host)) {
    struct host h = open_reporting_host();
    queue_with(h, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_program program = make(h);
    expect_both_kinds(h, program, "direct", ":1: read-only: work-item 0 of kernel direct", ":1: use-after-release: work-item 0 of kernel direct");
    expect_both_kinds(h, program, "in_child", ":3: read-only: work-item 0 of block", ":3: use-after-release: work-item 0 of block");
}

int main(void) {
    setenv("BROOD_CHECK", "1", 1);
    check(from_source);
    check(from_spirv);
}
