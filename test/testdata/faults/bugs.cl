kernel void smash(global int *out) {
    for (long i = 0; i < 1L << 40; i++)
        out[i] = i;
}

kernel void endless(global int *out) {
    for (;;)
        *(volatile global int *)out += 1;
}
