// Names and parameters that PTX cannot take as they are.

global int WARP_SZ = 1, größe = 2;
global int *global where = &größe;
constant char words[2][4] = {"one", "two"};

typedef struct {
    char tag;
    double16 wide;
} Aligned;

kernel void zähle(global int *out, char3 small, uchar byte, short8 medium, Aligned aligned, long16 large)
{
    static global int calls;
    local int fläche[4];
    fläche[get_local_id(0) % 4] = ++calls + WARP_SZ++ + ++*where;
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = fläche[byte % 4] + small.z + medium.s7 + aligned.wide[byte % 16] + large.sf;
    printf("%s\n", words[byte % 2]);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *out = aligned.tag; });
}

kernel void local_buffers$(void) {}
