#include "case.h"

CASE {
    if (id > 0)
        return;
    int own[2] = {1, 2};
    tile[0] = 3;
    int *volatile first = wrong ? (int *)own : (int *)a, *volatile second = wrong ? (int *)tile : (int *)a;
    int *p = first, *q = second;
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{
        a[1] = p[0]; // FINDS parent-memory: enqueued at .*:10\) reads its parent's local or private memory
        q[2] = 4;    // FINDS parent-memory: writes its parent's
    });
}
