#include "case.h"

CASE {
    int packet = 0;
    if (id == 0) {
        if (!wrong)
            a[0] = 1;
        write_pipe(out, &packet);
        if (wrong)
            a[0] = 1;
        atomic_xchg(a + 100, 1);
    }
    if (id == 32) {
        while (!atomic_or(a + 100, 0));
        while (read_pipe(in, &packet));
        a[1] = a[0]; // FINDS race: writes at .*:10
    }
}
