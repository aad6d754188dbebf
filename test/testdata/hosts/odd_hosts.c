// Hosts that close their streams, ignore their children, hold another LLVM or leave in a hurry.
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "host.h"
#include "process.h"

static void compute(struct host h) {
    EQUAL(result_of(h, build(h, "kernel void k(global int *out) { *out = 7; }", NULL)), 7);
}

// The launch has a child and no device queue, so Brood has advice for standard error too.
static void print(struct host h) {
    const char *source = SOURCE(kernel void k(global int *out) {
        if (enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *out = 0; }) != CLK_SUCCESS)
            printf("%d\n", *out = 8);
    });
    EQUAL(result_of(h, build(h, source, "-cl-std=CL2.0")), 8);
}

static void closes_its_streams(void) {
    stderr = fdopen(dup(STDERR_FILENO), "w"); // for this test's own complaints
    setbuf(stderr, NULL);
    for (int stream = 0; stream < 3; stream++) close(stream);
    struct host h = open_host();
    print(h);
    for (int stream = 0; stream < 3; stream++)
        for (int tries = 0; fcntl(stream, F_GETFD) >= 0; usleep(1000)) // the C library opens files briefly for new threads
            CHECK(tries++ < 10000);
    compute(h);
}

static void has_broken_streams(void) {
    int ends[2];
    OK(pipe(ends));
    close(ends[0]);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    signal(SIGPIPE, SIG_DFL);
    print(open_host());
}

static void ignores_its_children(void) {
    signal(SIGCHLD, SIG_IGN);
    struct host h = open_host();
    compute(h);
    CONTAINS(failed_build(h, "#pragma clang __debug crash\n"), "crashed");
    compute(h);
}

static void keeps_its_files(void) {
    int ends[2];
    struct rlimit limit;
    OK(pipe(ends));
    set_limit(RLIMIT_NOFILE, 200);
    compute(open_host());
    close(ends[1]);
    EQUAL(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 0), 1); // the warm compiler has no copy
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur == 200);
}

// The files on its library path are no libraries at all, so the compiler must not see them.
static void has_another_llvm(void) {
    OK(chdir(getenv("XDG_CACHE_HOME")));
    close(creat("libLLVM.so.22.1", 0600));
    close(creat("libstdc++.so.6", 0600));
    setenv("LD_LIBRARY_PATH", getenv("XDG_CACHE_HOME"), 1);
    struct host h = open_host();
    compute(h);
    EQUAL(mappings_of("LLVM") + mappings_of("libstdc++"), 0);
    CHECK(dlopen("libLLVM.so.22.1", RTLD_LAZY | RTLD_GLOBAL));
    compute(h);
}

static void loses_its_memory(void) {
    char *message = NULL;
    struct host h = open_listening_host(&message);
    size_t sizes[] = {4, 1 << 20}; // copied by the caller, and in the background
    for (int i = 0; i < 2; i++) {
        cl_mem buffer = MAKE(clCreateBuffer, h.context, 0, sizes[i], NULL);
        EQUAL(clEnqueueReadBuffer(h.queue, buffer, CL_TRUE, 0, sizes[i], (void *)(1 << 13), NO_EVENTS), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        CONTAINS(message, "cannot be accessed");
    }
    compute(h);
}

static void exits_with_work_in_flight(void) {
    struct host h = open_host();
    cl_kernel endless = MAKE(clCreateKernel, build(h, "kernel void k(global volatile int *go) { while (!*go); }", NULL), "k");
    cl_mem go = zeroed_ints(h, 1);
    SET(endless, 0, go);
    for (int i = 0; i < 10; i++) OK(clEnqueueNDRangeKernel(h.queue, endless, 1, NULL, SIZES(64), SIZES(1), NO_EVENTS));
    exit(42);
}

// The compiler waits for ever on a named pipe, and so cannot notice that its host has gone.
static void is_killed_in_a_build(void) {
    struct host h = open_host();
    compute(h);
    OK(chdir(getenv("XDG_CACHE_HOME")));
    OK(mkfifo("never.h", 0600));
    ualarm(200000, 0);
    build(h, "#include \"never.h\"\n", "-I .");
}

int main(void) {
    OK(prctl(PR_SET_CHILD_SUBREAPER, 1));
    setenv("BROOD_CACHE_SIZE", "0", 1);
    EQUAL(in_child(closes_its_streams), 0);
    EQUAL(in_child(has_broken_streams), 0);
    EQUAL(in_child(ignores_its_children), 0);
    EQUAL(in_child(keeps_its_files), 0);
    EQUAL(in_child(has_another_llvm), 0);
    EQUAL(in_child(loses_its_memory), 0);
    EQUAL(in_child(exits_with_work_in_flight), 42 << 8);
    EQUAL(in_child(is_killed_in_a_build), SIGALRM);

    // Their compilers have become children of this process, and all must end.
    int orphans = 0;
    alarm(60);
    while (wait(NULL) > 0) orphans++;
    CHECK(orphans > 0);
}
