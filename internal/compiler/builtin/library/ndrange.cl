// The ranges of child launches. A local size of 0 lets the runtime choose.
#include "overload.h"
#include "intrinsics.h"

typedef const private size_t *sizes;

static ndrange_t range(uint dimensions, sizes offset, sizes global_size, sizes local_size)
{
    bool has_y = dimensions > 1, has_z = dimensions > 2;
    return (ndrange_t){
        dimensions,
        {offset[0], has_y ? offset[1] : 0, has_z ? offset[2] : 0},
        {global_size[0], has_y ? global_size[1] : 1, has_z ? global_size[2] : 1},
        {local_size[0], has_y ? local_size[1] : 1, has_z ? local_size[2] : 1},
    };
}

#define RANGES(name, dimensions, T, address)                                          \
    OVERLOAD ndrange_t name(T offset, T global_size, T local_size)                    \
    {                                                                                 \
        return range(dimensions, address offset, address global_size, address local_size); \
    }                                                                                 \
    OVERLOAD ndrange_t name(T global_size, T local_size)                              \
    {                                                                                 \
        size_t zeros[3] = {0};                                                        \
        return range(dimensions, zeros, address global_size, address local_size);     \
    }                                                                                 \
    OVERLOAD ndrange_t name(T global_size)                                            \
    {                                                                                 \
        size_t zeros[3] = {0};                                                        \
        return range(dimensions, zeros, address global_size, zeros);                  \
    }

RANGES(ndrange_1D, 1, size_t, &)
RANGES(ndrange_2D, 2, sizes, )
RANGES(ndrange_3D, 3, sizes, )

// Gives a child's range as a program built with -cl-uniform-work-group-size needs it: with a local
// size that divides it or, if it names one that does not, with no dimensions, which is invalid.
void __brood_uniform_range(brood_range *uniform, const brood_range *range, brood_handle block_kernel)
{
    enum { MAX_CHOSEN_GROUP = 256 };
    uint dimensions = range->dimensions < 3 ? range->dimensions : 3, room = __brood_block_work_group_size(block_kernel);
    room = room < MAX_CHOSEN_GROUP ? room : MAX_CHOSEN_GROUP;
    bool named = false;
    for (uint d = 0; d < dimensions; d++)
        named |= range->local_size[d] != 0;
    *uniform = *range;
    for (uint d = 0; d < dimensions; d++) {
        size_t items = range->global_size[d], size = range->local_size[d];
        if (!named) {
            for (size = items - 1 < room ? items : room; items % size != 0;)
                size--;
            room /= uniform->local_size[d] = size;
        } else if (size == 0 || items % size != 0) {
            uniform->dimensions = 0;
        }
    }
}
