// A kernel here reads 4,096 random words. It writes 64 words that all items share, then 8 for each
// item. No range has more than 480 items.
#define KERNEL(name) kernel void name(global const uint *in, global uint *out)
#define MINE (out + 64 + 8 * get_global_linear_id())
#define MAX_ITEMS 128 // in a group

static int group_size(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}
