// The host keeps its own faults and Brood those of kernels, whoever sets a handler first.
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "fault.h"

static char *page;
static _Atomic int mended, passed_on;
static struct sigaction replaced;

static void touch_page(void) {
    page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *(volatile char *)page = 1;
}

// As a virtual machine does, this mends its own faults and takes any other for a crash.
static void mend(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    if (info->si_addr != page) _exit(2);
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
    mended++;
}

static void chain(int number, siginfo_t *info, void *context) {
    passed_on++;
    replaced.sa_sigaction(number, info, context);
}

// As a crash reporter does.
static void restore_and_raise(int number, siginfo_t *info, void *context) {
    (void)info, (void)context;
    sigaction(number, &replaced, NULL);
    raise(number);
}

static void set_handler(void (*handler)(int, siginfo_t *, void *), int flags) {
    OK(sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags}, &replaced));
    usleep(2000); // Brood looks at the handlers only so often
}

static struct host used_host(void) {
    struct host h = open_reporting_host();
    survive_a_kernel(h);
    return h;
}

static void early_handler(void) {
    set_handler(mend, 0);
    used_host();
    touch_page();
    EQUAL(mended, 1);
}

static void late_handlers(void) {
    struct host h = used_host();
    for (int round = 1; round <= 20; round++) {
        set_handler(mend, 0);
        survive_a_kernel(h);
        set_handler(chain, SA_ONSTACK);
        survive_a_kernel(h);
        touch_page();
        EQUAL(mended, round);
        EQUAL(passed_on, round);
    }
}

static void late_reporter(void) {
    struct host h = used_host();
    set_handler(restore_and_raise, SA_NODEFER);
    survive_a_kernel(h);
    touch_page();
}

static void late_default(void) {
    struct host h = used_host();
    signal(SIGSEGV, SIG_DFL);
    usleep(2000);
    survive_a_kernel(h);
    touch_page();
}

static void traps(void) { __builtin_trap(); }

static void host_traps(void) { used_host(), traps(); }

static struct host shared;
static cl_kernel faulty, deep;

static void *launch_often(void *blocks_signals) {
    sigset_t all;
    sigfillset(&all);
    if (blocks_signals) pthread_sigmask(SIG_BLOCK, &all, NULL);
    for (int i = 0; i < 200; i++) {
        failure_of(shared, faulty, 1, 1);
        succeeds(shared, deep, 16, 16);
    }
    return NULL;
}

// A thread that waits for a launch may run it. This one has 16 KiB of stack, and may block all signals.
static void small_threads(void) {
    shared = open_reporting_host();
    cl_program program = build(shared, SOURCE(kernel void k(global int *out) {
        int a[100000];
        for (int i = 0; i < 100000; i += 1000) a[i] = i + out[0];
        out[1] = a[out[0] * 1000];
    }), NULL);
    faulty = kernel_on(program, "k", NULL);
    deep = kernel_on(program, "k", zeroed_ints(shared, 2));
    for (uintptr_t blocks = 0; blocks < 2; blocks++) {
        pthread_t thread;
        pthread_attr_t small;
        pthread_attr_init(&small);
        OK(pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN));
        OK(pthread_create(&thread, &small, launch_often, (void *)blocks));
        OK(pthread_join(thread, NULL));
    }
}

static void interrupt_endless_kernel(void) {
    signal(SIGINT, SIG_DFL);
    struct host h = open_reporting_host();
    volatile int *started = clSVMAlloc(h.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *started, 0);
    cl_kernel kernel = MAKE(clCreateKernel, build(h, "kernel void k(volatile global int *out) { for (;;) *out = 1; }", NULL), "k");
    *started = 0;
    OK(clSetKernelArgSVMPointer(kernel, 0, (void *)started));
    launch(h, kernel, 64, 1);
    OK(clFlush(h.queue));
    while (!*started) usleep(200);
    timer_t timer;
    OK(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGINT}, &timer));
    OK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 10000000}, NULL));
    clFinish(h.queue);
}

int main(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int trap_signal = WTERMSIG(in_child(traps)); // which depends on the processor
    // The second round's children are forked from a process that has Brood's handlers.
    for (int round = 0; round < 1 + FORKS_WITH_THREADS; round++) {
        EQUAL(in_child(early_handler), 0);
        EQUAL(in_child(late_handlers), 0);
        EQUAL(WTERMSIG(in_child(late_reporter)), SIGSEGV);
        EQUAL(WTERMSIG(in_child(late_default)), SIGSEGV);
        EQUAL(WTERMSIG(in_child(host_traps)), trap_signal);
        EQUAL(in_child(small_threads), 0);
        EQUAL(WTERMSIG(in_child(interrupt_endless_kernel)), SIGINT);
        used_host();
    }
}
