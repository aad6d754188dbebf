// Eight threads build different programs and run them at different local sizes, all at once.
#include <pthread.h>

#include "host.h"

enum { THREADS = 8, GROUPS = 5 };

static const char *source = SOURCE(
    kernel void reverse(global int *out, local int *scratch) {
        size_t item = get_local_id(0);
        scratch[item] = FACTOR * item;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = scratch[get_local_size(0) - 1 - item];
    });

static struct host shared;
static pthread_barrier_t start;

static void *work(void *argument) {
    size_t thread = (size_t)argument;
    char options[32];
    snprintf(options, sizeof options, "-DFACTOR=%zu", thread + 2);
    struct host h = thread % 2 ? open_host() : shared;
    pthread_barrier_wait(&start);
    cl_program program = build(h, source, options);
    cl_kernel kernel = MAKE(clCreateKernel, program, "reverse");
    for (size_t local = thread + 1; local < 100; local += 9) {
        size_t global = GROUPS * local;
        cl_mem out = zeroed_ints(h, global);
        SET(kernel, 0, out);
        OK(clSetKernelArg(kernel, 1, local * sizeof(int), NULL));
        OK(clEnqueueNDRangeKernel(h.queue, kernel, 1, NULL, &global, &local, NO_EVENTS));
        for (size_t i = 0; i < global; i++) EQUAL(read_int(h, out, i), (thread + 2) * (local - 1 - i % local));
        OK(clReleaseMemObject(out));
    }
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    shared = open_host();
    pthread_barrier_init(&start, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++) OK(pthread_create(&threads[i], NULL, work, (void *)i));
    for (size_t i = 0; i < THREADS; i++) OK(pthread_join(threads[i], NULL));
}
