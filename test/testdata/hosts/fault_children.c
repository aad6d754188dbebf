// A fault in a child, or in a parent that holds children, leaves the device queue whole.
#include "fault.h"

#define ENQUEUE "enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), "

static const char *source =
    "#line 1 \"family.cl\"\n"
    "kernel void bad_child(global int *out, global int *bad) { clk_event_t done;\n"
    "    enqueue_kernel(get_default_queue(), 0, ndrange_1D(256, 64), 0, 0, &done, ^{ if (get_group_id(0) == 2)\n"
    "        *bad = 1; });\n"
    "    " ENQUEUE "1, &done, 0, ^{ out[0] = 1; });\n"
    "    " ENQUEUE "^{ out[1] = 1; }); release_event(done); }\n"
    "kernel void bad_parent(global int *out, global int *bad) { clk_event_t never = create_user_event();\n"
    "    " ENQUEUE "1, &never, 0, ^{ out[0] = 1; });\n"
    "    for (int i = 0; i < 1000; i++) " ENQUEUE "^{ out[0] = 1; });\n"
    "    if (get_group_id(0) == 3) *bad = 1;\n"
    "    set_user_event_status(never, CL_COMPLETE); }\n"
    "kernel void bad_event(global int *out, global int *bad) {\n"
    "    " ENQUEUE "0, 0, (clk_event_t *)(bad + 2), ^{ out[0] = 1; }); }\n"
    "kernel void bad_times(global int *out, global int *bad) { clk_event_t done;\n"
    "    " ENQUEUE "0, 0, &done, ^{ out[0] = 1; });\n"
    "    capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, bad + 2); }\n"
    "kernel void waits(global atomic_int *out, global int *bad) {\n"
    "    if (get_group_id(0) == 1) { *(volatile global int *)bad = 1; atomic_store(out, 1); }\n"
    "    while (atomic_load(out) == 0) {} }\n"
    "kernel void k(global int *out) { for (int i = 0; i < 100000; i++) " ENQUEUE "^{ atomic_inc(out); }); }\n";

static cl_kernel with_null(cl_program program, const char *name, cl_mem out) {
    cl_kernel kernel = kernel_on(program, name, out);
    OK(clSetKernelArg(kernel, 1, sizeof out, NULL));
    return kernel;
}

int main(void) {
    struct host h = open_reporting_host();
    cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
    MAKE(clCreateCommandQueueWithProperties, h.context, h.device, on_device);
    cl_program program = build(h, source, "-cl-std=CL2.0 -g");
    cl_mem out = zeroed_ints(h, 2);

    CONTAINS(failure_of(h, with_null(program, "bad_child", out), 1, 1), "kernel bad_child: in child bad_child.block");
    CONTAINS(report, "work-group (2, 0, 0) wrote through a null pointer (address 0x0), at family.cl:3");
    EQUAL(read_int(h, out, 1), 1); // the sibling that does not depend on it

    // Together these hold more children than the queue could, if any were lost.
    cl_kernel parent = with_null(program, "bad_parent", out);
    for (int i = 0; i < 1000; i++) CONTAINS(failure_of(h, parent, 4, 1), "work-group (3, 0, 0) wrote");
    CONTAINS(failure_of(h, with_null(program, "bad_event", out), 1, 1), "null pointer");
    CONTAINS(failure_of(h, with_null(program, "bad_times", out), 1, 1), "null pointer");
    CONTAINS(failure_of(h, with_null(program, "waits", out), 4, 1), "work-group (1, 0, 0) wrote");
    EQUAL(read_int(h, out, 0), 0);
    EQUAL(result_of(h, program), 100000);
}
