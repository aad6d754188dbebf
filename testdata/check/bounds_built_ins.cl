#include "case.h"

typedef struct {
    int x, y, z;
} triple;

CASE {
    int4 four = vload4(0, a + 252 + wrong);                      // FINDS out-of-bounds: reads 16 bytes at offset 1012 of 'a', a buffer of 1024 bytes
    four += *(global int4 *)(a + 244 + wrong);                   // FINDS misaligned: offset 980 of 'a'.* no multiple of 16
    four.x += vload3(0, a + 253 + wrong).x;                      // FINDS out-of-bounds: element 256 of 'a'
    triple copy = ((global triple *)a)[84 + wrong];              // FINDS out-of-bounds: reads .* 'a'
    atomic_inc(a + 128 + 128 * wrong);                           // FINDS out-of-bounds: atomically updates element 256
    fract(id * 0.5f, (global float *)a + id + 256 * wrong);      // FINDS out-of-bounds: writes element 2.. of 'a'
    event_t e = async_work_group_copy(tile, a + 130, 32 + wrong, 0); // FINDS out-of-bounds: writes element 32 of
    wait_group_events(1, &e);
    write_pipe(out, a + 255 + wrong); // FINDS out-of-bounds: reads element 256 of 'a'
    a[64 + id] = four.x + copy.y;
}
