#include "case.h"

typedef struct {
    char tag;
    int value;
    float3 place;
} padded;

void set(int *to, int when) {
    if (when)
        *to = 1;
}

CASE {
    int sum, index, unused, few[4];
    set(&sum, !wrong);
    set(&index, !wrong || id != 5);
    for (int i = 0; i < 4 - wrong; i++)
        few[i] = i;
    int copy = few[id % 4] + 0 * (unused & 0);
    if (sum > 0) // FINDS uninitialised: branches on a value from a part of 'sum' that nothing has written \(64 times\)
        a[id] = 2;
    a[id] = a[index + 250]; // FINDS uninitialised: work-item 5 .* computes an address from a value from a part of 'index'
    a[id] = abs(copy);      // FINDS uninitialised: stores .*'few'.* \(16 times\)

    float4 v;
    v.xyz = id;
    a[id] = sin(v * 2).y + (wrong ? v.w : v.z); // FINDS uninitialised: 'v'

    padded p;
    p.tag = 1;
    p.place.x = p.place.y = p.place.z = 2;
    if (!wrong)
        p.value = 3;
    if (id == 0)
        ((global padded *)a)[16] = p; // FINDS uninitialised: stores .*'p'

    int shared;
    if (lid == 0)
        shared = id;
    a[id] = work_group_broadcast(shared, 0);
}
