#include "case.h"

CASE {
    int leader, total, found;
    if (sub_group_elect())
        leader = id;
    a[id] = sub_group_broadcast_first(leader);
    if (lid % 16 < 8 || !wrong)
        total = sub_group_non_uniform_reduce_add(id);
    a[id] = total; // FINDS uninitialised: stores .*'total'.* \(32 times\)
    for (int i = 0; i < 4; i++)
        if (i == lid % (4 + wrong))
            found = i;
    a[id] = found > 1 ? 7 : 8; // FINDS uninitialised: 'found'
}
