// The work-item functions.
#include "overload.h"
#include "intrinsics.h"

#define BY_DIMENSION(name, query, beyond)        \
    OVERLOAD size_t name(uint dimension)         \
    {                                            \
        switch (dimension) {                     \
        case 0: return query(0);                 \
        case 1: return query(1);                 \
        case 2: return query(2);                 \
        default: return beyond;                  \
        }                                        \
    }

BY_DIMENSION(get_global_id, __brood_global_id, 0)
BY_DIMENSION(get_local_id, __brood_local_id, 0)
BY_DIMENSION(get_group_id, __brood_group_id, 0)
BY_DIMENSION(get_global_offset, __brood_global_offset, 0)
BY_DIMENSION(get_global_size, __brood_global_size, 1)
BY_DIMENSION(get_local_size, __brood_local_size, 1)
BY_DIMENSION(get_enqueued_local_size, __brood_enqueued_local_size, 1)
BY_DIMENSION(get_num_groups, __brood_num_groups, 1)

OVERLOAD uint get_work_dim(void) { return __brood_work_dim(); }

static size_t index_in_range(uint dimension) { return get_global_id(dimension) - get_global_offset(dimension); }

OVERLOAD size_t get_global_linear_id(void)
{
    return (index_in_range(2) * __brood_global_size(1) + index_in_range(1)) * __brood_global_size(0) + index_in_range(0);
}

OVERLOAD size_t get_local_linear_id(void)
{
    return (__brood_local_id(2) * __brood_local_size(1) + __brood_local_id(1)) * __brood_local_size(0) + __brood_local_id(0);
}
