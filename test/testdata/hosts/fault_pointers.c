// A bad pointer fails its launch and what depends on that, and the report names the place.
#include <sys/mman.h>

#include "fault.h"

static const char *source =
    "#line 1 \"bugs.cl\"\n"
    "kernel void fill(global int *out) {\n"
    "    out[get_global_id(0)] = 1; }\n"
    "kernel void in_group_5(global int *out, global int *bad) { size_t i = get_global_id(0);\n"
    "    if (get_group_id(0) == 5 && i % 3 == 1)\n"
    "        out[i] = bad[i * i % 77]; }\n"
    "void put(global int *to) {\n"
    "    *to = 1; }\n"
    "kernel void constant_null(global int *out) { *out = 1; put(0); }\n"
    "kernel void wild(global int *out, ulong address) { local int t[16]; t[get_local_id(0)] = *out; barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    atomic_add((global int *)address, t[1]); }\n"
    "kernel void backwards(global int *out) { for (long i = 0; i < 1L << 40; i++) out[-i] = i; }\n"
    "kernel void private_walk(global int *out) { int a[8]; for (long i = 0; i < (1L << 24) + *out; i++) a[i] = i; out[1] = a[*out]; }\n"
    "kernel void local_walk(global int *out) { local int a[8]; for (long i = 0; i < (1L << 24) + *out; i++) a[i] = i; out[1] = a[*out]; }\n"
    "typedef struct { int a[5000]; } big;\n"
    "kernel void copy(global big *out, global big *in) {\n"
    "    *out = *in; }\n"
    "kernel void trap(global int *out) { if (*out == 0) __builtin_trap(); }\n"
    "kernel void in_item(global int *bad) { if (get_global_id(0) == 3000) *bad = 1; }\n"
    "kernel void in_group(global int *bad) { if (get_group_id(0) == 3000) *bad = 1; }\n";

static void dependents_fail(struct host h, cl_program program) {
    cl_command_queue other = MAKE(clCreateCommandQueueWithProperties, h.context, h.device, NULL);
    cl_command_queue third = MAKE(clCreateCommandQueueWithProperties, h.context, h.device, NULL);
    cl_mem untouched = zeroed_ints(h, 1), filled = zeroed_ints(h, 1 << 16);
    cl_event gate = MAKE(clCreateUserEvent, h.context), events[3];
    int before = reports;
    OK(clEnqueueTask(h.queue, kernel_on(program, "fill", NULL), 1, &gate, &events[0]));
    OK(clEnqueueTask(h.queue, kernel_on(program, "fill", untouched), 0, NULL, &events[1]));
    OK(clEnqueueTask(other, kernel_on(program, "fill", untouched), 1, events, &events[2]));
    OK(clEnqueueNDRangeKernel(third, kernel_on(program, "fill", filled), 1, NULL, SIZES(1 << 16), NULL, 1, &gate, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    for (int i = 0; i < 3; i++) EQUAL(clWaitForEvents(1, &events[i]), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(reports, before + 1);
    OK(clFinish(third));
    EQUAL(read_int(h, untouched, 0), 0);
    EQUAL(read_int(h, filled, (1 << 16) - 1), 1);
}

static void lines_are_named(struct host h, cl_program program) {
    cl_mem out = zeroed_ints(h, 5000), none = NULL;
    cl_kernel kernel = kernel_on(program, "in_group_5", out);
    SET(kernel, 1, none);
    CONTAINS(failure_of(h, kernel, 1024, 64), "kernel in_group_5: in the launch, work-group (5, 0, 0) read through a null pointer");
    CONTAINS(report, "at bugs.cl:5");
    CONTAINS(failure_of(h, kernel_on(program, "constant_null", out), 1, 1), "wrote through a null pointer (address 0x0), at bugs.cl:7");

    kernel = kernel_on(program, "wild", out);
    cl_ulong address = 0x123400000000;
    SET(kernel, 1, address);
    CONTAINS(failure_of(h, kernel, 16, 16), "wild pointer (address 0x123400000000), at bugs.cl:10");
    address = 0xdeadbeefdeadbee0;
    SET(kernel, 1, address);
#ifdef __x86_64__ // which does not tell an address that no page could have
    CONTAINS(failure_of(h, kernel, 16, 16), "wild or misaligned pointer, at bugs.cl:10");
#else
    CONTAINS(failure_of(h, kernel, 16, 16), "), at bugs.cl:10");
#endif
    // A file's mapping past its end raises SIGBUS.
    address = (cl_ulong)mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, memfd_create("empty", 0), 0);
    SET(kernel, 1, address);
    CONTAINS(failure_of(h, kernel, 16, 16), "at bugs.cl:10");

    kernel = kernel_on(program, "copy", out);
    SET(kernel, 1, none);
    CONTAINS(failure_of(h, kernel, 1, 1), "at bugs.cl:16");
    CONTAINS(failure_of(h, kernel_on(program, "trap", zeroed_ints(h, 1)), 1, 1), "reached a trap");
}

// The runtime may join the groups of both kernels, and its own numbers would mean nothing to the host.
static void place_in_range_is_named(struct host h, cl_program program, const char *kernel) {
    const char *words = failure_of(h, kernel_on(program, kernel, NULL), 4096, 1), *items = strstr(words, "one of work-items");
    size_t first, last;
    if (items)
        CHECK(sscanf(items, "one of work-items (%zu, 0, 0) to (%zu, 0, 0) wrote", &first, &last) == 2 && first <= 3000 && last >= 3000 && last < 4096);
    else
        CONTAINS(words, "work-group (3000, 0, 0) wrote");
}

static void walks_are_stopped(struct host h, cl_program program) {
    for (size_t count = 1; count < 5 << 20; count = count * 3 + 1) {
        cl_mem out = zeroed_ints(h, count);
        cl_kernel fill = kernel_on(program, "fill", out);
        succeeds(h, fill, count + 32, 1); // into the padding
        CONTAINS(failure_of(h, fill, count + 1024, 1), "bytes past the end of 'out'");
        CONTAINS(failure_of(h, kernel_on(program, "backwards", out), 1, 1), "bytes before the start of 'out'");
    }
    // A size in bytes is taken for a count, so several workers start past the end.
    cl_mem neighbour = zeroed_ints(h, 1 << 20), out = zeroed_ints(h, 1 << 20);
    CONTAINS(failure_of(h, kernel_on(program, "fill", out), 4 << 20, 256), "past the end of 'out'");
    int *values = MAKE(clEnqueueMapBuffer, h.queue, neighbour, CL_TRUE, CL_MAP_READ, 0, 4 << 20, NO_EVENTS);
    CHECK(!memchr(values, 1, 4 << 20));

    CONTAINS(failure_of(h, kernel_on(program, "private_walk", zeroed_ints(h, 2)), 64, 64), "wrote past the end of its local and private memory");
    CONTAINS(failure_of(h, kernel_on(program, "local_walk", zeroed_ints(h, 2)), 1, 1), "wrote past the end of its local and private memory");
}

int main(void) {
    struct host h = open_reporting_host();
    cl_program program = build(h, source, "-g");
    dependents_fail(h, program);
    lines_are_named(h, program);
    place_in_range_is_named(h, program, "in_item");
    place_in_range_is_named(h, program, "in_group");
    walks_are_stopped(h, program);

    // All workers fault at once, again and again.
    cl_kernel everywhere = kernel_on(build(h, source, NULL), "fill", NULL);
    for (int i = 0; i < 300; i++) CONTAINS(failure_of(h, everywhere, 4096, 16), "build with -g");
    survive_a_kernel(h);
}
