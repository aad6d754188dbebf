kernel void k(void)
{
    __asm__ goto("" : : : : end);
end:;
}
