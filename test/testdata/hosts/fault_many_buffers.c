// 100,000 buffers can live at once, and a walk off the last is still stopped, on new and old Linux.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "fault.h"

enum { BUFFERS = 100000 };

static void many_buffers(void) {
    static cl_mem buffers[BUFFERS];
    struct host h = open_reporting_host();
    cl_program program = build(h, SOURCE(
        kernel void place(global int *buffer, global int *out) { *out = *buffer = (ulong)buffer % 4096; }
        kernel void walk(global int *out) { for (long i = 0; i < 1L << 40; i++) out[i] = i; }), NULL);
    for (int i = 0; i < BUFFERS; i++) buffers[i] = MAKE(clCreateBuffer, h.context, 0, i % 100 ? 64 : 600000, NULL);

    // Neighbours do not share their place in the cache.
    bool taken[4096] = {0};
    cl_mem out = zeroed_ints(h, 1);
    for (int i = 1; i <= 8; i++) {
        cl_kernel place = kernel_on(program, "place", buffers[i]);
        SET(place, 1, out);
        succeeds(h, place, 1, 1);
        EQUAL(taken[read_int(h, out, 0)], false);
        taken[read_int(h, out, 0)] = true;
    }
    CONTAINS(failure_of(h, kernel_on(program, "walk", buffers[BUFFERS - 1]), 1, 1), "past the end of 'out'");
    CONTAINS(failure_of(h, kernel_on(program, "walk", buffers[BUFFERS - 100]), 1, 1), "past the end of 'out'");
    survive_a_kernel(h);
    for (int i = 0; i < BUFFERS; i++) OK(clReleaseMemObject(buffers[i]));
}

// Makes this process see a Linux from before MADV_GUARD_INSTALL.
static void many_buffers_on_old_linux(void) {
    enum { GUARD_INSTALL = 102 };
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_madvise, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, GUARD_INSTALL, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    OK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    OK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
    many_buffers();
}

int main(void) {
    EQUAL(in_child(many_buffers), 0);
    EQUAL(in_child(many_buffers_on_old_linux), 0);
}
