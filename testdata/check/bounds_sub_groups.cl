#include "case.h"

CASE {
    uint2 words = intel_sub_group_block_read2((global uint *)a + 224 + 4 * wrong); // FINDS out-of-bounds: reads element 25[6-9] of 'a'.* \(16 times\)
    int from = sub_group_shuffle_xor(id, 1);
    a[from + 64 + 129 * wrong * (from == 63)] = words.y;                // FINDS out-of-bounds: work-item 62 .* element 256 of 'a'
    vstore_half(1.0f, id + 512 * wrong * (id == 0), (global half *)a); // FINDS out-of-bounds: work-item 0 .* element 512 of 'a', a buffer of 512 elements
}
