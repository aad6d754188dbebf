kernel void k(write_only pipe int even, write_only pipe int odd, int n)
{
    write_pipe((n) & 1 ? odd : (even), &n);
}
