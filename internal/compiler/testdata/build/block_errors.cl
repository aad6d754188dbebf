#define ADDRESS(variable) &variable
kernel void k(global int *p)
{
    int x = 1;
    __block int shared = 2;
    ^{
        p[0] = *ADDRESS(x);
        x = 3;
        *&x = 4;
    }();
}
