kernel void k(global int *p)
{
    int array[2] = {1, 2};
    struct Box { int x; } box = {3};
    int2 whole = (int2)(array);
    float2 real = (float2)(p);
    whole = (int2)(box);
    whole = (int2)(1, p);
    whole = as_int2(array);
    whole = (int2)((long)p) + (int2)(true, 'a');
}
