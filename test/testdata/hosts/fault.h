// What the hosts with faulty kernels share.
#include "host.h"

static char report[1024];
static _Atomic int reports;

static void keep_report(const char *text, const void *data, size_t size, void *user) {
    (void)data, (void)size, (void)user;
    if (strstr(text, "command failed")) return; // a wait repeats the report
    snprintf(report, sizeof report, "%s", text);
    reports++;
}

static inline struct host open_reporting_host(void) { return open_host_with(keep_report, NULL); }

// Returns a kernel whose first argument is set.
static inline cl_kernel kernel_on(cl_program program, const char *name, cl_mem first) {
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    SET(kernel, 0, first);
    return kernel;
}

static inline cl_event launch(struct host h, cl_kernel kernel, size_t global, size_t local) {
    cl_event event;
    OK(clEnqueueNDRangeKernel(h.queue, kernel, 1, NULL, &global, &local, 0, NULL, &event));
    return event;
}

static inline void succeeds(struct host h, cl_kernel kernel, size_t global, size_t local) {
    cl_event event = launch(h, kernel, global, local);
    if (clWaitForEvents(1, &event) != CL_SUCCESS) FAIL("the launch failed: %s", report);
    OK(clReleaseEvent(event));
}

// Runs a launch that must fail, and returns what the context's callback is told.
static inline const char *failure_of(struct host h, cl_kernel kernel, size_t global, size_t local) {
    int before = reports;
    cl_event event = launch(h, kernel, global, local);
    if (clWaitForEvents(1, &event) == CL_SUCCESS)
        FAIL("%s did not fail", TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME));
    CHECK(status_of(event) < 0);
    OK(clReleaseEvent(event));
    EQUAL(reports, before + 1);
    return report;
}

// Has a kernel write through null, and then checks that Brood still works.
static inline void survive_a_kernel(struct host h) {
    cl_program program = build(h, "kernel void k(global int *out) { *out = 7; }", NULL);
    CONTAINS(failure_of(h, kernel_on(program, "k", NULL), 1, 1), "null pointer");
    EQUAL(result_of(h, program), 7);
}
