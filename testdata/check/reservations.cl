#include "case.h"

CASE {
    reserve_id_t shared = work_group_reserve_write_pipe(out, 32);
    write_pipe(out, shared, lid, &id);
    work_group_commit_write_pipe(out, shared);
    if (wrong)
        write_pipe(out, shared, lid, &id); // FINDS reused-reservation: calls write_pipe with a reservation that is not open \(64 times\)

    reserve_id_t own = reserve_write_pipe(out, 1);
    write_pipe(out, own, 0, &id);
    commit_write_pipe(out, own);
    if (wrong && id == 3)
        commit_write_pipe(out, own); // FINDS reused-reservation: work-item 3 .* calls commit_write_pipe

    reserve_id_t last = reserve_write_pipe(out, 1); // FINDS uncommitted-reservation: work-item 63 .* from reserve_write_pipe that is never committed$
    write_pipe(out, last, 0, &id);
    if (!wrong || id < 63)
        commit_write_pipe(out, last);
}
