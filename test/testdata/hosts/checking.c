// BROOD_CHECK on the kinds of memory that only the C API has.
#include "fault.h"

static struct host h;
static cl_program program;

// A line is told once, so each call has a kernel of its own.
static const char *source = "#define PUT(name) kernel void name(global char *p, long at) { p[at] = 1; }\n"
                            "#define FOLLOW(name) kernel void name(global char *global *p, long at) { (*p)[at] = 1; }\n"
                            "PUT(part)\n PUT(hosts)\n PUT(constants)\n PUT(shared)\n PUT(unified)\n PUT(sealed)\n PUT(freed)\n PUT(nothing)\n"
                            "FOLLOW(linked)\n FOLLOW(dangling)\n"
                            "kernel void shift(global int *to, global const int *from) { to[get_global_id(0)] = from[get_global_id(0) + 1]; }";

static cl_kernel at(cl_kernel kernel, cl_long index) {
    SET(kernel, 1, index);
    return kernel;
}

static cl_kernel pointing(const char *name, void *pointer) {
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    OK(clSetKernelArgSVMPointer(kernel, 0, pointer));
    return kernel;
}

static void expect_limit(cl_kernel kernel, cl_long last, cl_long beyond, const char *words) {
    succeeds(h, at(kernel, last), 1, 1);
    CONTAINS(failure_of(h, at(kernel, beyond), 1, 1), words);
}

static void buffers(void) {
    cl_mem whole = zeroed_ints(h, 256);
    cl_mem part = MAKE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, (&(cl_buffer_region){128, 5}));
    expect_limit(kernel_on(program, "part", part), 4, 5, "<source>:3: out-of-bounds: work-item 0 of kernel part writes element 5 of 'p', a buffer of 5 elements");
    EQUAL(read_int(h, whole, 33), 1);

    static char own[8];
    expect_limit(kernel_on(program, "hosts", MAKE(clCreateBuffer, h.context, CL_MEM_USE_HOST_PTR, 7, own)), 6, 7, "element 7 of 'p'");
    EQUAL(own[7], 0);
    CONTAINS(failure_of(h, at(kernel_on(program, "constants", MAKE(clCreateBuffer, h.context, CL_MEM_READ_ONLY, 4, NULL)), 0), 1, 1), ": read-only: ");

    cl_kernel kernel = at(kernel_on(program, "nothing", NULL), 0);
    CONTAINS(failure_of(h, kernel, 1, 1), "writes through 'p', a null pointer");
    int before = reports;
    cl_event again = launch(h, kernel, 1, 1);
    CHECK(clWaitForEvents(1, &again) != CL_SUCCESS);
    EQUAL(reports, before);

    cl_mem other = zeroed_ints(h, 256);
    kernel = kernel_on(program, "shift", whole);
    SET(kernel, 1, other);
    succeeds(h, kernel, 128, 32);
    SET(kernel, 1, whole);
    CONTAINS(failure_of(h, kernel, 128, 32), ": race: ");
}

static void allocations(void) {
    char *shared = clSVMAlloc(h.context, 0, 100, 4096);
    expect_limit(pointing("shared", shared + 10), -10, -11, "element -1 of 'p', a shared allocation of 100 elements");
    clSharedMemAllocINTEL_fn allocate = (clSharedMemAllocINTEL_fn)clGetExtensionFunctionAddressForPlatform(h.platform, "clSharedMemAllocINTEL");
    expect_limit(pointing("unified", MAKE(allocate, h.context, NULL, NULL, 9, 0)), 8, 9, "element 9 of 'p'");
    CONTAINS(failure_of(h, at(pointing("sealed", clSVMAlloc(h.context, CL_MEM_READ_ONLY, 4, 0)), 0), 1, 1), ": read-only: ");

    char **link = malloc(sizeof *link), *unknown = malloc(64);
    *link = unknown;
    succeeds(h, at(pointing("linked", link), 63), 1, 1);
    *link = shared + 100;
    expect_limit(pointing("linked", link), -1, 0, "element 100 of a shared allocation of 100 elements");

    cl_kernel freed = at(pointing("freed", shared), 0);
    clSVMFree(h.context, shared);
    CONTAINS(failure_of(h, freed, 1, 1), ": use-after-release: ");
    CONTAINS(failure_of(h, at(pointing("dangling", link), -1), 1, 1), "element 99 of a shared allocation of 100 elements, which has been released");
}

int main(void) {
    setenv("BROOD_CHECK", "1", 1);
    h = open_reporting_host();
    program = build(h, source, "-cl-std=CL2.0");
    buffers();
    allocations();
}
