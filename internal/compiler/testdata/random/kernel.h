// What random kernels are written in. Each compiles as OpenCL C and, after oracle.h, as plain C.
// A kernel reads 4,096 random words. It writes 64 words that all items share, then 8 for each item.
#define KERNEL(name) kernel void name(global const uint *in, global uint *out)
#define MINE (out + 64 + 8 * get_global_linear_id())
#define MAX_GROUP_ITEMS 128
#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#define SHIFT_RIGHT(x, count) ((x) >> (count))
#define SHUFFLE_BYTES(x) as_uint(as_uchar4(x).wzxy)
#define UINT4(x, y, z, w) (uint4)(x, y, z, w)
#define ROTATE4(v) (v).yzwx
#define REVERSE16(v) (v).sfedcba9876543210
#define ODD16(v) (v).odd
#define ADD_PAIR(v, p) (v).xy += vload2(0, p)
#define ADD_TRIPLE(v, index, p) (v).xyz += vload3(index, p)
#define LESS4(x, y) as_uint4((x) < (y))
#endif

typedef struct {
    uchar tag;
    ushort half_word;
    uint word;
} record;

typedef struct {
    record first;
    uint words[3];
    uint4 lanes;
} nest;

typedef union {
    ulong all;
    uint words[2];
    ushort shorts[4];
    uchar bytes[8];
} overlay;

static nest stir(nest n, uint x)
{
    n.words[x % 3] += n.first.word ^ x;
    if (x & 4)
        return n;
    n.lanes += n.words[1];
    n.first.half_word += n.lanes[x >> 30];
    return n;
}

// Its caller's items all pass the same `leaves`.
static uint meet(uint x, int leaves)
{
    if (leaves)
        return x + 1;
    SYNC;
    return x * 3;
}
