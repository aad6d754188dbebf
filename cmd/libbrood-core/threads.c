// Starts Go's threads on all the cores of the process. Go makes a thread from whichever one needs it,
// and one that a bound thread of the host made would share that thread's core, as would its own
// threads and the compiler's process. The linker sends the library's calls of pthread_create here.
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "cores.h"

__typeof__(pthread_create) __real_pthread_create;

struct start {
    void *(*run)(void *);
    void *argument;
    cpu_set_t cores; // empty to keep those that are inherited
};

static __thread bool is_own_thread;

static void *begin(void *allocated) {
    struct start start = *(struct start *)allocated;
    free(allocated);
    is_own_thread = true;
    if (CPU_COUNT(&start.cores) > 0) sched_setaffinity(0, sizeof start.cores, &start.cores);
    return start.run(start.argument);
}

__attribute__((visibility("hidden"))) int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                                                void *(*run)(void *), void *argument) {
    static atomic_bool has_threads;
    struct start *start = malloc(sizeof *start);
    if (!start) return EAGAIN;
    *start = (struct start){.run = run, .argument = argument};
    // After the first, the library's own threads stand for OpenMP's places, unless the host has pinned them since.
    if (!atomic_exchange(&has_threads, true))
        start->cores = *brood_cores_of_process();
    else if (!is_own_thread)
        brood_cores_of_threads(&start->cores);
    int error = __real_pthread_create(thread, attributes, begin, start);
    if (error) free(start);
    return error;
}
