// Kernels load in a host whose memory may not turn executable, whenever and however that was ordered.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "host.h"
#include "process.h"

enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 }; // of Linux 6.3

// As systemd's MemoryDenyWriteExecute does on older kernels.
static void filter_calls(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 4, 5),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, PROT_WRITE | PROT_EXEC),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PROT_WRITE | PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    OK(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L));
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    OK(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &filter));
}

static void forbid(void) {
    if (prctl(SET_MDWE, (long)REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0) filter_calls();
}

static cl_program counter(struct host h, int step) {
    char options[64];
    snprintf(options, sizeof options, "-cl-std=CL2.0 -DSTEP=%d", step);
    cl_program program = build(h, "int total; kernel void k(global int *out) { *out = total += STEP; }", options);
    EQUAL(result_of(h, program), step);
    return program;
}

// The last program takes the place of the one before it.
static void compute(void) {
    void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(page, 1, PROT_READ | PROT_EXEC) != 0);
    struct host h = open_host();
    cl_program kept = counter(h, 1);
    OK(clReleaseProgram(counter(h, 2)));
    counter(h, 3);
    EQUAL(result_of(h, kept), 2);
    EQUAL(mappings_of("wx"), 0);
}

static void compute_in_child(void) {
    EQUAL(mappings_of("brood-kernels"), 0);
    compute();
}

static void from_the_start(void) {
    forbid();
    compute();
    EQUAL(in_child(compute_in_child), 0);
}

static void by_a_filter(void) {
    filter_calls();
    compute();
}

static void with_no_files(void) {
    forbid();
    set_limit(RLIMIT_FSIZE, 0);
    compute();
}

static void after_a_launch(void) {
    struct host h = open_host();
    cl_program early = counter(h, 1);
    forbid();
    compute();
    EQUAL(result_of(h, early), 2);
}

int main(void) {
    EQUAL(in_child(from_the_start), 0);
    EQUAL(in_child(by_a_filter), 0);
    EQUAL(in_child(with_no_files), 0);
    EQUAL(in_child(after_a_launch), 0);
}
