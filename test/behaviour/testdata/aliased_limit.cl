// Each item waits for the next. It ends its loop by clearing the limit through `same`.
kernel void wait_for_the_next(global atomic_int *done, global long *limit, global long *same)
{
    int i = get_global_id(0);
    for (long k = 0; k < limit[i]; k++)
        if (i == get_global_size(0) - 1 || atomic_load(&done[i + 1]))
            same[i] = 0;
    atomic_store(&done[i], 1);
}
