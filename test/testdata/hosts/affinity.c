// Workers end with the affinity that they had, even one that the host has chosen while they slept.
// The host keeps its affinity and its timer slack.
#include <dirent.h>
#include <sched.h>
#include <sys/prctl.h>

#include "host.h"

enum { ITEMS = 1 << 20, LAUNCHES = 50, NAP_MICROSECONDS = 1000, SLACK_NANOSECONDS = 12345 };

// Tells whether the action was true of every thread.
static bool for_all_threads(bool (*action)(pid_t, const cpu_set_t *), const cpu_set_t *cores) {
    bool all = true;
    DIR *threads = opendir("/proc/self/task");
    for (struct dirent *entry; (entry = readdir(threads));)
        all &= atoi(entry->d_name) == 0 || action(atoi(entry->d_name), cores);
    closedir(threads);
    return all;
}

static bool pin(pid_t thread, const cpu_set_t *cores) { return sched_setaffinity(thread, sizeof *cores, cores) == 0; }

static bool is_on(pid_t thread, const cpu_set_t *cores) {
    cpu_set_t found;
    return sched_getaffinity(thread, sizeof found, &found) != 0 || CPU_EQUAL(&found, cores);
}

static void expect_launches_to_keep(struct host h, cl_kernel kernel, const cpu_set_t *cores) {
    for (int launch = 0; launch < LAUNCHES; launch++) {
        OK(clEnqueueNDRangeKernel(h.queue, kernel, 1, NULL, SIZES(ITEMS), NULL, NO_EVENTS));
        if (launch % 2)
            usleep(NAP_MICROSECONDS); // so that the workers need no help
        OK(clFinish(h.queue));
        CHECK(is_on(0, cores));
        // A worker that was woken for nothing may have yet to run.
        for (int looks = 0; usleep(NAP_MICROSECONDS), !for_all_threads(is_on, cores); looks++)
            CHECK(looks < 60000);
    }
}

int main(void) {
    cpu_set_t all, one;
    OK(sched_getaffinity(0, sizeof all, &all));
    OK(prctl(PR_SET_TIMERSLACK, (unsigned long)SLACK_NANOSECONDS));
    struct host h = open_host();
    EQUAL(prctl(PR_GET_TIMERSLACK), SLACK_NANOSECONDS);
    cl_kernel kernel = MAKE(clCreateKernel, build(h, "kernel void k(global int *counts) { counts[get_global_id(0)]++; }", NULL), "k");
    cl_mem counts = zeroed_ints(h, ITEMS);
    SET(kernel, 0, counts);
    expect_launches_to_keep(h, kernel, &all);

    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    for_all_threads(pin, &one);
    expect_launches_to_keep(h, kernel, &one);
    EQUAL(read_int(h, counts, ITEMS - 1), 2 * LAUNCHES);
}
