#include "case.h"

// The compiler drops the checks that it can prove from the limits of loops. These just miss that.
CASE {
    int grid[4][4], sum = 0;
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            grid[y][x] = id + x;
    if (wrong) {
        for (int i = 0; i <= 4; i++)
            sum += grid[i][lid % 4]; // FINDS out-of-bounds: element 1[6-9] of 'grid', a private variable of 16 elements \(64 times\)
        for (int i = 3; i >= 0; i--)
            sum += grid[0][i - 1]; // FINDS out-of-bounds: element -1 of 'grid'.* \(64 times\)
    }
    for (int i = 0; i < 3 + wrong; i++)
        sum += a[128 + 32 * i + lid + 1]; // FINDS out-of-bounds: work-item (31|63) .* element 256 of 'a'.* \(2 times\)
    sum += a[(uint)lid - wrong + 128 * !wrong] * 0; // FINDS out-of-bounds: element 4294967295 of 'a'
    sum += a[128 + wrong * (id + 1) * 0x7000000];   // FINDS out-of-bounds: reads element .* of 'a'
    a[64 + id] = sum;
}
