#define PUT(to, packet) write_pipe((to), &(packet))
kernel void k(write_only pipe int out, int n)
{
    PUT((out), n);
    ^{ PUT(out, n); }();
}
