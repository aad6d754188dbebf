// Under `ulimit -f`, what needs a larger file is refused. A write past the limit would end the host.
#include "host.h"
#include "process.h"

static struct host h;

static void cannot_copy_the_core(void) { REFUSED(CL_OUT_OF_HOST_MEMORY, clCreateContext, NULL, 1, &h.device, NULL, NULL); }

int main(void) {
    char *message = NULL;
    setenv("BROOD_PERF_DIR", getenv("XDG_CACHE_HOME"), 1);
    set_limit(RLIMIT_FSIZE, 1024);
    h = open_listening_host(&message);
    cl_kernel kernel = MAKE(clCreateKernel, build(h, "kernel void k(void) {}", NULL), "k");
    EQUAL(clEnqueueTask(h.queue, kernel, NO_EVENTS), CL_OUT_OF_RESOURCES);
    CONTAINS(message, "file too large");
    EQUAL(in_child(cannot_copy_the_core), 0);
}
