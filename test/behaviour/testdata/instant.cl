// So short that, once the CPU knows it, it runs inside the call that enqueues it.
kernel void tick(global int *counts, int apart)
{
    counts[get_global_linear_id() + (long)apart * (1L << 40)] += get_local_id(0) + 1;
}
