// Options: -cl-std=CL1.2 -D SEVEN=7 -DTEXT=\"a\" -D "SUM=1 + 2"
#include "check.h"

TEST(macros_describe_the_device_and_the_options)
{
    CHECK(__OPENCL_VERSION__ == CL_VERSION_3_1 && __OPENCL_C_VERSION__ == 120 && SEVEN == 7 && TEXT[0] == 'a' && SUM == 3);
#if !defined(__IMAGE_SUPPORT__) || !defined(cl_khr_fp16) || !defined(cl_khr_fp64)
    CHECK(false);
#endif
}

TEST(division_never_traps)
{
    int zero = OPAQUE(0), minus_one = OPAQUE(-1), least = OPAQUE(INT_MIN);
    results->scratch[get_global_id(0)] = 1 / zero + 1 % zero + 1u / (uint)zero + least / minus_one + ((int2)1 / (int2)zero).y;
    CHECK(7 / minus_one == -7 && 7 % minus_one == 0 && least % minus_one == 0 && -7 / OPAQUE(2) == -3 && 7u % OPAQUE(4) == 3);
}

inline int twice(int x) { return 2 * x; }
__attribute__((noinline, optnone)) int wait_then_id(void)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    return get_local_id(0);
}

TEST(any_function_can_be_called) { CHECK(twice(wait_then_id()) == 2 * get_local_id(0)); }

static int exchange(local int *restrict slots, int id)
{
    slots[id] = id;
    barrier(CLK_LOCAL_MEM_FENCE);
    slots[GROUP - 1 - id] += 100;
    barrier(CLK_LOCAL_MEM_FENCE);
    return slots[id];
}

TEST(restrict_does_not_cross_barriers)
{
    local int slots[GROUP];
    CHECK(exchange(slots, get_local_id(0)) == get_local_id(0) + 100);
}

TEST(dimensions_beyond_the_range_have_one_item)
{
    uint far = OPAQUE(7);
    CHECK(get_global_id(far) == 0 && get_local_size(far) == 1 && get_num_groups(OPAQUE(0)) == 2 && get_global_size(2) == 1);
}
