// Options: -cl-std=CL1.2
kernel void k(global int *p)
{
    global float *f = p;
    ulong address = f;
    p[0] = address;
}
