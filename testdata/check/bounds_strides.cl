#include "case.h"

// A gang is let through if its first and last lane pass. Here only one of those fails, or only lanes between them.
CASE {
    int sum = a[192 + id + wrong];                   // FINDS out-of-bounds: work-item 63 .* element 256 of 'a'.*elements$
    sum += a[255 - id + wrong];                      // FINDS out-of-bounds: work-item 0 .* element 256 of 'a'.*elements$
    sum += a[63 - id - wrong];                       // FINDS out-of-bounds: work-item 63 .* element -1 of 'a'.*elements$
    sum += a[129 + 2 * id + wrong];                  // FINDS out-of-bounds: work-item 63 .* element 256 of 'a'.*elements$
    sum += a[id == 21 ? 255 + wrong : 128 + id];     // FINDS out-of-bounds: work-item 21 .* element 256 of 'a'.*elements$
    sum += a[(uchar)(id + 234) - wrong];             // FINDS out-of-bounds: work-item 22 .* element -1 of 'a'.*elements$
    int2 two = ((global int2 *)(a + 130 - wrong))[lid]; // FINDS misaligned: no multiple of 8
    if (id < 60)
        sum += a[196 + id]; // only idle lanes would leave the buffer
    a[64 + id] = sum + two.x + two.y;
}
