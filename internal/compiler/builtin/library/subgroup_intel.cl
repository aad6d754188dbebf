// The functions that cl_intel_subgroups adds.
#include "image/descriptor.h"
#include "overload.h"
#include "scope.h"

// ---- Shuffles.

#define SHUFFLE_ELEMENT(i, id) sub_group_shuffle(x[i], id)
#define SHUFFLED(N, T) (T##N)(ELEMENTS_##N(SHUFFLE_ELEMENT, id))

#define SHUFFLES(T, shuffled)                                                                                    \
    OVERLOAD T intel_sub_group_shuffle(T x, uint id) { return shuffled; }                                        \
    OVERLOAD T intel_sub_group_shuffle_xor(T x, uint mask) { return intel_sub_group_shuffle(x, get_sub_group_local_id() ^ mask); } \
    OVERLOAD T intel_sub_group_shuffle_down(T current, T next, uint delta)                                       \
    {                                                                                                            \
        uint size = get_max_sub_group_size(), id = get_sub_group_local_id() + delta;                             \
        T near = intel_sub_group_shuffle(current, id & (size - 1)), far = intel_sub_group_shuffle(next, id & (size - 1)); \
        return id < size ? near : far;                                                                           \
    }                                                                                                            \
    OVERLOAD T intel_sub_group_shuffle_up(T previous, T current, uint delta)                                     \
    {                                                                                                            \
        return intel_sub_group_shuffle_down(previous, current, get_max_sub_group_size() - delta);                \
    }

#define SCALAR(T) SHUFFLES(T, sub_group_shuffle(x, id))
#define VECTOR(N, T) SHUFFLES(T##N, SHUFFLED(N, T))
#define SCALAR_AND_VECTORS(T) SCALAR(T) EACH_VECTOR_WIDTH(VECTOR, T)

SCALAR_AND_VECTORS(int)
SCALAR_AND_VECTORS(uint)
SCALAR_AND_VECTORS(float)
SCALAR(long)
SCALAR(ulong)
SCALAR(half)
SCALAR(double)

// ---- Blocks. Each item has one word of each row of a block. The rows in a buffer follow each other.

static size_t place_in_block(int row) { return row * get_max_sub_group_size() + get_sub_group_local_id(); }

typedef uint __attribute__((aligned(1))) unaligned_uint;

static int row_bytes(brood_handle image) { return FIELD(image, width) * pixel_bytes(FIELD(image, format)); }

static global uchar *row_of(brood_handle image, int y)
{
    return (global uchar *)PIXELS(image) + (long)y * FIELD(image, row_pitch) * pixel_bytes(FIELD(image, format));
}

static bool is_word_within(int x, int bytes) { return x >= 0 && x <= bytes - 4; }

// Beyond each end of a row, the word at that end repeats.
static uint RARE(read_word_at_edge)(global const uchar *row, int bytes, long x)
{
    uint word = 0;
    for (long at = x + 3; at >= x; at--) {
        long within = at < 0 ? at & 3 : at < bytes ? at : bytes - 4 + ((at - bytes) & 3);
        word = word << 8 | row[clamp(within, 0L, bytes - 1L)];
    }
    return word;
}

static void RARE(write_word_at_edge)(global uchar *row, int bytes, long x, uint word)
{
    for (long at = x; at < x + 4; at++, word >>= 8)
        if (at >= 0 && at < bytes)
            row[at] = word;
}

static uint read_word(brood_handle image, int2 corner, int row)
{
    int x = corner.x + 4 * (int)get_sub_group_local_id(), bytes = row_bytes(image);
    global const uchar *start = row_of(image, clamp(corner.y + row, 0, FIELD(image, height) - 1));
    return is_word_within(x, bytes) ? *(global const unaligned_uint *)(start + x) : RARE(read_word_at_edge)(start, bytes, x);
}

static void write_word(brood_handle image, int2 corner, int row, uint word)
{
    int x = corner.x + 4 * (int)get_sub_group_local_id(), y = corner.y + row, bytes = row_bytes(image);
    if (y < 0 || y >= FIELD(image, height))
        return;
    if (is_word_within(x, bytes))
        *(global unaligned_uint *)(row_of(image, y) + x) = word;
    else
        RARE(write_word_at_edge)(row_of(image, y), bytes, x, word);
}

#define ELEMENTS_(M, ...) M(0, __VA_ARGS__)
#define FROM_BUFFER(i, p) p[place_in_block(i)]
#define TO_BUFFER(i, p) p[place_in_block(i)] = ((private uint *)&words)[i]
#define FROM_IMAGE(i, image) read_word(HANDLE(image), corner, i)
#define TO_IMAGE(i, image) write_word(HANDLE(image), corner, i, ((private uint *)&words)[i])

#define IMAGE_READ(N, access) \
    OVERLOAD uint##N intel_sub_group_block_read##N(access image2d_t image, int2 corner) { return (uint##N)(ELEMENTS_##N(FROM_IMAGE, image)); }
#define IMAGE_WRITE(N, access) \
    OVERLOAD void intel_sub_group_block_write##N(access image2d_t image, int2 corner, uint##N words) { ELEMENTS_##N(TO_IMAGE, image); }

#define BLOCKS(N)                                                                                                          \
    OVERLOAD uint##N intel_sub_group_block_read##N(global const uint *p) { return (uint##N)(ELEMENTS_##N(FROM_BUFFER, p)); } \
    OVERLOAD void intel_sub_group_block_write##N(global uint *p, uint##N words) { ELEMENTS_##N(TO_BUFFER, p); }            \
    IMAGE_READ(N, read_only) IMAGE_READ(N, read_write) IMAGE_WRITE(N, write_only) IMAGE_WRITE(N, read_write)

BLOCKS()
BLOCKS(2)
BLOCKS(4)
BLOCKS(8)
