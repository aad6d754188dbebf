// A compiler that is missing or crashes is a build log, and the host goes on.
#include <signal.h>

#include "host.h"

static void missing(void) {
    setenv("BROOD_COMPILER", "/nonexistent/brood-compile", 1);
    CONTAINS(failed_build(open_host(), "kernel void k() {}"), "/nonexistent/brood-compile");
}

// The source is too large for a pipe, so it is still being written when the reader dies.
static void crashing(void) {
    setenv("BROOD_COMPILER", realpath("crashing-compiler", NULL), 1);
    signal(SIGPIPE, SIG_DFL);
    size_t size = 4 << 20;
    char *source = memset(calloc(size + 1, 1), ' ', size);
    struct host h = open_host();
    for (int i = 0; i < 2; i++) CONTAINS(failed_build(h, source), "crashed");
}

int main(void) {
    EQUAL(in_child(missing), 0);
    EQUAL(in_child(crashing), 0);
}
