#include "stack.h"

#include <signal.h>
#include <stdint.h>
#include <unistd.h>

// More than a frame, and than the part of the stack that is in use before main.
enum { SLACK = 4 << 20 };

static struct sigaction go_action;
static uintptr_t stack_end;
static int responses;
static const void *last_response;
static size_t last_response_bytes;

static void on_fault(int number, siginfo_t *info, void *context) {
    if ((uintptr_t)info->si_addr - (stack_end - SLACK) < 2 * SLACK)
        _exit(write(responses, last_response, last_response_bytes) < 0);
    go_action.sa_sigaction(number, info, context);
}

void respond_to_overflow(int descriptor, const void *response, size_t bytes, size_t stack_bytes) {
    responses = descriptor;
    last_response = response;
    last_response_bytes = bytes;
    stack_end = (uintptr_t)__builtin_frame_address(0) - stack_bytes;
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGSEGV, &action, &go_action);
}
