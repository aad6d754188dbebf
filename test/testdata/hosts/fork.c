// A child that is forked after use gets a working platform of its own, and so does its child.
#include <pthread.h>

#include "host.h"

static struct host inherited;
static int generation;

static void compute(struct host h) {
    char options[32];
    snprintf(options, sizeof options, "-DVALUE=%d", generation);
    EQUAL(result_of(h, build(h, "kernel void k(global int *out) { *out = VALUE; }", options)), generation);
}

static void descend(void) {
    generation++;
    EQUAL(clFinish(inherited.queue), CL_INVALID_COMMAND_QUEUE);
    REFUSED(CL_INVALID_CONTEXT, clCreateBuffer, inherited.context, 0, 4, NULL);
    OK(clReleaseContext(MAKE(clCreateContext, NULL, 1, &inherited.device, NULL, NULL)));
    inherited = open_host();
    compute(inherited);
    if (generation < 3) EQUAL(in_child(descend), 0);
    compute(inherited);
}

// The parent's workers and compiler are busy on other threads meanwhile.
static _Atomic int busy = 1;

static void *keep_busy(void *unused) {
    struct host h = open_host();
    while (busy) EQUAL(result_of(h, build(h, "kernel void k(global int *out) { *out = sizeof __TIME__; }", NULL)), 9);
    return unused;
}

int main(void) {
    inherited = open_host();
    compute(inherited);
    pthread_t other;
    OK(pthread_create(&other, NULL, keep_busy, NULL));
    for (int i = 0; i < 3; i++) EQUAL(in_child(descend), 0);
    busy = 0;
    OK(pthread_join(other, NULL));
    generation = 10;
    compute(inherited);
}
