// Clang 22 takes the cast of this built-in's argument for one of integers.
kernel void k(global int *p)
{
    *p = 1;
    p = __builtin_assume_aligned(p, 4);
}
