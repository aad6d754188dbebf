// A kernel's output appears in order with the host's own.
#include "host.h"

int main(void) {
    struct host h = open_host();
    printf("before\n");
    result_of(h, build(h, "kernel void k(global int *out) { printf(\"kernel %d\\n\", 42); }", NULL));
    printf("after\n");
}
