#include "case.h"

global int counts[64];
constant int primes[5] = {2, 3, 5, 7, 11};

int third(const int *values) {
    return values[2]; // FINDS out-of-bounds: reads element 2 of 'pair', a private variable of 2 elements
}

CASE {
    a[192 + id + wrong] = 1;                 // FINDS out-of-bounds: work-item 63 .* writes element 256 of 'a', a buffer of 256 elements$
    int sum = a[id - wrong];                 // FINDS out-of-bounds: work-item 0 .* reads element -1 of 'a'
    sum += ((global char *)a)[wrong * 1024]; // FINDS out-of-bounds: element 1024 of 'a', a buffer of 1024 elements \(64 times\)
    tile[lid + wrong] = sum;                 // FINDS out-of-bounds: writes element 32 of .*a local buffer of 32 elements \(2 times\)
    counts[id + wrong] = 1;                  // FINDS out-of-bounds: element 64 of 'counts', a program-scope variable of 64 elements
    sum += primes[id % 5 + wrong];           // FINDS out-of-bounds: element 5 of 'primes', a constant of 5 elements

    int own[4] = {id, 1, 2, 3}, pair[2] = {4, 5};
    own[id % 4 + wrong] = 7; // FINDS out-of-bounds: element 4 of 'own', a private variable of 4 elements \(16 times\)
    if (wrong)
        sum += own[4]; // FINDS out-of-bounds: element 4 of 'own'
    sum += third(wrong ? pair : own);
    a[64 + id] = sum;
}
