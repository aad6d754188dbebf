// The host's signals behave as if Brood were not there.
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>

#include "host.h"

static _Atomic int received[NSIG];
static sigjmp_buf recovery;

static void count(int number) { received[number]++; }

static void recover(int number) { siglongjmp(recovery, number); }

static struct host use_brood(void) {
    struct host h = open_host();
    EQUAL(result_of(h, build(h, "kernel void k(global int *out) { *out = 1; }", NULL)), 1);
    return h;
}

static void write_to_closed_pipe(void) {
    int ends[2];
    OK(pipe(ends));
    close(ends[0]);
    EQUAL(write(ends[1], "x", 1), -1);
}

static void fault(void) { *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1; }

static void handlers_run(void) {
    int numbers[] = {SIGINT, SIGTERM, SIGPIPE, SIGURG, SIGUSR1, SIGFPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) signal(numbers[i], count);
    signal(SIGSEGV, recover);
    use_brood();
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        EQUAL(received[numbers[i]], 0);
        raise(numbers[i]);
        await(&received[numbers[i]], 1);
    }
    if (sigsetjmp(recovery, 1) == 0) {
        fault();
        FAIL("%s", "the handler of SIGSEGV did not run");
    }
    use_brood();
}

static void ignored_stays_ignored(void) {
    signal(SIGPIPE, SIG_IGN);
    use_brood();
    write_to_closed_pipe();
    CHECK(signal(SIGPIPE, SIG_IGN) == SIG_IGN);
}

// A signal that the host blocks in order to wait for it must not land on a thread of Brood's.
static void blocked_stays_pending(void) {
    sigset_t set, after;
    int number;
    use_brood();
    sigemptyset(&set);
    sigaddset(&set, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &set, &after);
    CHECK(!sigismember(&after, SIGINT));
    kill(getpid(), SIGTERM);
    OK(sigwait(&set, &number));
}

static void use_much_stack(int number) {
    volatile char frame[32 << 10];
    for (size_t i = 0; i < sizeof frame; i += 8) frame[i] = -1;
    received[number]++;
}

// A handler set later, without SA_ONSTACK, runs on whatever stack the thread is on.
static void late_handler_interrupts_calls(void) {
    struct host h = use_brood();
    cl_mem buffer = zeroed_ints(h, 1);
    signal(SIGALRM, use_much_stack);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (int i = 0; received[SIGALRM] < 1000; i++) {
        OK(clEnqueueWriteBuffer(h.queue, buffer, CL_TRUE, 0, sizeof i, &i, NO_EVENTS));
        EQUAL(read_int(h, buffer, 0), i);
    }
}

static void interrupted(void) { signal(SIGINT, SIG_DFL), use_brood(), kill(getpid(), SIGINT), pause(); }
static void pipe_breaks(void) { signal(SIGPIPE, SIG_DFL), use_brood(), write_to_closed_pipe(); }
static void host_faults(void) { use_brood(), fault(); }
static void exits(void) { use_brood(), exit(3); }

int main(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    // The second round's children are forked from a process that has used Brood.
    for (int round = 0; round < 1 + FORKS_WITH_THREADS; round++) {
        EQUAL(in_child(handlers_run), 0);
        EQUAL(in_child(ignored_stays_ignored), 0);
        EQUAL(in_child(blocked_stays_pending), 0);
        EQUAL(in_child(late_handler_interrupts_calls), 0);
        EQUAL(WTERMSIG(in_child(interrupted)), SIGINT);
        EQUAL(WTERMSIG(in_child(pipe_breaks)), SIGPIPE);
        EQUAL(WTERMSIG(in_child(host_faults)), SIGSEGV);
        EQUAL(WEXITSTATUS(in_child(exits)), 3);
        use_brood();
    }
}
