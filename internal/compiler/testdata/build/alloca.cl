kernel void k(global int *out, int n)
{
    int *words = __builtin_alloca(4 * n);
    words[n - 1] = 1;
    *out = words[0];
}
