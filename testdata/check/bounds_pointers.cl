#include "case.h"

global int *global kept[64];

CASE {
    kept[id] = a + 200;
    global int *volatile hidden = kept[id];
    int sum = hidden[55 + wrong];                             // FINDS out-of-bounds: element 256 of 'a'
    sum += *(global int *)((uintptr_t)a + 4 * (255 + wrong)); // FINDS out-of-bounds: element 256 of 'a'
    for (global int *p = a + 250; p < a + 256 + wrong; p++)
        sum += *p; // FINDS out-of-bounds: element 256 of 'a'
    int *either = id & 1 ? (int *)(a + 128) : (int *)tile;
    either[id & 1 ? id : lid + 2 * wrong] = sum; // FINDS out-of-bounds: work-item (30|62) .* element 32 of .*a local buffer
    global int *maybe = wrong ? 0 : a;
    maybe[id] = sum; // FINDS out-of-bounds: writes through a null pointer
}
