int plain(int);
__attribute__((overloadable)) float scaled(global const float4 *, uint);
extern global int elsewhere;
int never_reached(void);
int unused(void) { return never_reached(); }
kernel void k(global float4 *p)
{
    p[plain(1) + plain(2)] = elsewhere;
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ p[0] = scaled(p, 1); });
}
