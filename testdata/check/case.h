// Each file here defines CASE. It makes mistakes if wrong is set, and is else their mended twin. A line
// with a mistake ends in "FINDS", the kind, and a pattern for the words. There are two groups of 32 items.
// The buffer a has 256 zeros, the local buffer tile 32 ints, the pipe 512 packets, and each image 8 by 4 pixels.
#define PARAMETERS \
    int wrong, global int *a, local int *tile, read_only pipe int in, write_only pipe int out, read_only image2d_t picture, write_only image2d_t canvas
#define CASE void work(PARAMETERS, int id, int lid)
#define WORK(tile) work(wrong, a, tile, in, out, picture, canvas, get_global_id(0), get_local_id(0))

// Khronos's translator needs the flags of a barrier as a constant.
#define BARRIER(condition, flags, otherwise) \
    do {                                     \
        if (condition)                       \
            barrier(flags);                  \
        else                                 \
            barrier(otherwise);              \
    } while (0)

CASE;

kernel void direct(PARAMETERS) { WORK(tile); }

kernel void in_child(PARAMETERS) {
    if (get_global_id(0) == 0)
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(64, 32), ^(local void *own) { WORK(own); }, 128u);
}
