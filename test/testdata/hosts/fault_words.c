// Why a command failed goes to standard error if no callback can hear it, and only then.
#include <sys/mman.h>

#include "fault.h"

static int written; // stands in for standard error

static const char *source = SOURCE(
    kernel void wild(global int *out) { *out = 7; }
    kernel void careless(global int *out) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *out = 7; }); });

// Returns what has been written since the last call.
static const char *take_written(void) {
    static char text[4096];
    static off_t taken;
    ssize_t size = pread(written, text, sizeof text - 1, taken);
    CHECK(size >= 0);
    text[size] = 0;
    taken += size;
    return text;
}

static void expect_one_line(const char *words) {
    const char *text = take_written();
    CONTAINS(text, words);
    CHECK(strncmp(text, "brood: ", 7) == 0 && strchr(text, '\n') == text + strlen(text) - 1);
}

static void without_a_callback(void) {
    struct host h = open_host();
    cl_program program = build(h, source, "-cl-std=CL2.0");
    cl_mem out = zeroed_ints(h, 1);
    int value;

    launch(h, kernel_on(program, "wild", NULL), 1, 1);
    CHECK(clEnqueueReadBuffer(h.queue, out, CL_TRUE, 0, sizeof value, &value, NO_EVENTS) != CL_SUCCESS);
    expect_one_line("kernel wild: in the launch, work-group (0, 0, 0) wrote through a null pointer");

    launch(h, kernel_on(program, "careless", out), 1, 1);
    CHECK(clFinish(h.queue) != CL_SUCCESS);
    expect_one_line("no default device queue");

    CHECK(clEnqueueReadBuffer(h.queue, out, CL_TRUE, 0, sizeof value, (void *)(1 << 13), NO_EVENTS) != CL_SUCCESS);
    expect_one_line("cannot be accessed");

    // The host knows of a refused call, and of a failure that it has set itself.
    EQUAL(clEnqueueReadBuffer(h.queue, out, CL_TRUE, 4, sizeof value, &value, NO_EVENTS), CL_INVALID_VALUE);
    cl_event gate = MAKE(clCreateUserEvent, h.context);
    OK(clEnqueueMarkerWithWaitList(h.queue, 1, &gate, NULL));
    OK(clSetUserEventStatus(gate, -1));
    clFinish(h.queue);
    EQUAL(strlen(take_written()), 0);
}

int main(void) {
    stderr = fdopen(dup(STDERR_FILENO), "w"); // for this test's own complaints
    setbuf(stderr, NULL);
    written = memfd_create("written", 0);
    EQUAL(dup2(written, STDERR_FILENO), STDERR_FILENO);
    without_a_callback();
    survive_a_kernel(open_reporting_host());
    EQUAL(strlen(take_written()), 0);
}
