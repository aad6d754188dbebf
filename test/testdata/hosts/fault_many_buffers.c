// Any number of buffers can live at once, and a walk off the last is still stopped, on new and old Linux.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "fault.h"
#include "process.h"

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

enum { GUARDED = 8192 };

static cl_mem buffers_of_size(struct host h, cl_mem *buffers, int count, size_t size, void *contents) {
    for (int i = 0; i < count; i++) buffers[i] = MAKE(clCreateBuffer, h.context, contents ? CL_MEM_COPY_HOST_PTR : 0, size, contents);
    return buffers[count - 1];
}

static void release(cl_mem *buffers, int count, int step) {
    for (int i = 0; i < count; i += step) OK(clReleaseMemObject(buffers[i]));
}

static void guards_for_the_first_and_shared_pages_for_the_rest(void) {
    enum { PACKED = 20000, PACKED_BYTES = 1900 };
    static cl_mem guarded[GUARDED], packed[PACKED];
    static char contents[PACKED_BYTES];
    struct host h = open_reporting_host();
    cl_program program = build(h, SOURCE(kernel void stray(global char *out) { out[4096] = out[8192] = 1; }), NULL);
    // Guards that one size has given back serve another.
    buffers_of_size(h, guarded, GUARDED, 5000, NULL);
    release(guarded, GUARDED, 1);
    cl_mem last = buffers_of_size(h, guarded, GUARDED, 64, NULL);
    CONTAINS(failure_of(h, kernel_on(program, "stray", last), 1, 1), "past the end of 'out'");

    long before = own_status("VmRSS:");
    buffers_of_size(h, packed, PACKED, PACKED_BYTES, contents);
    long full = own_status("VmRSS:");
    CHECK(full - before < PACKED * 7 / 2); // in KiB, of which a page has four
    release(packed, PACKED, 1);
    CHECK(full - own_status("VmRSS:") > PACKED);
}

// Holes between large buffers must not each cost a mapping.
static void few_mappings_for_any_sizes(void) {
    enum { COUNT = 60000 };
    static cl_mem buffers[COUNT];
    struct host h = open_host();
    for (int i = 0; i < COUNT; i++) buffers[i] = MAKE(clCreateBuffer, h.context, 0, SIZES(400000, 600000, 2 << 20)[i % 3], NULL);
    release(buffers, COUNT, 2);
    CHECK(mappings_of("") < 32000);
}

static void much_shared_memory(void) {
    static int *pointers[BUFFERS];
    struct host h = open_host();
    for (int i = 0; i < BUFFERS; i++) *(pointers[i] = clSVMAlloc(h.context, 0, 64, 0)) = i;
    for (long step = 0; step < BUFFERS; step++) {
        int i = step * 7919 % BUFFERS;
        EQUAL(*pointers[i], i);
        if (step % 100 == 0) REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, h.context, CL_MEM_USE_HOST_PTR, 64, pointers[i] + 1);
        clSVMFree(h.context, pointers[i]);
    }
}

// Makes this process see a Linux from before MADV_GUARD_INSTALL.
static void pretend_old_linux(void) {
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
}

static void each_alone(void) {
    EQUAL(in_child(many_buffers), 0);
    EQUAL(in_child(guards_for_the_first_and_shared_pages_for_the_rest), 0);
    EQUAL(in_child(few_mappings_for_any_sizes), 0);
}

int main(void) {
    each_alone();
    EQUAL(in_child(much_shared_memory), 0);
    pretend_old_linux();
    each_alone();
}
