// Options: -Wall -Werror
#include "check.h"

#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define PRAGMA _Pragma("OPENCL EXTENSION cl_khr_subgroups : enable")
PRAGMA

TEST(macros)
{
#if cl_khr_subgroups && cl_khr_subgroup_ballot && cl_khr_subgroup_shuffle && cl_khr_subgroup_shuffle_relative && \
    cl_intel_required_subgroup_size && cl_ext_float_atomics && __opencl_c_ext_fp64_local_atomic_add &&           \
    !defined(__opencl_c_generic_address_space) && !defined(__opencl_c_pipes)
    CHECK(__OPENCL_C_VERSION__ == 120);
#endif
}

TEST(sub_groups)
{
    CHECK(get_sub_group_size() == GROUP && get_enqueued_num_sub_groups() == 1 && sub_group_reduce_add(2) == 2 * GROUP);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);
    CHECK(sub_group_ballot(get_local_id(0) < 3).x == 7 && sub_group_shuffle((int)get_local_id(0), 5) == 5);
}

TEST(float_atomics)
{
    local atomic_double largest;
    volatile global atomic_float *sum = (volatile global atomic_float *)results->scratch + get_group_id(0);
    const memory_order order = memory_order_relaxed;
    atomic_store(&largest, 0.0);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add(sum, 0.5f);
    atomic_fetch_max_explicit(&largest, (double)get_local_id(0), order, memory_scope_work_group);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    float expected = 0;
    CHECK(!atomic_compare_exchange_strong(sum, &expected, 1.0f) && expected == GROUP / 2);
    CHECK(atomic_load_explicit(&largest, memory_order_acquire) == GROUP - 1);
}

// OpenCL C 1.2 does not reserve these names.
typedef short atomic_uint;
enum memory_scope { memory_scope_device = 40 };
struct atomic_long {
    int atomic_flag;
};
int atomic_exchange(int x) { return x + 1; }

TEST(the_programs_own_names)
{
    struct atomic_long atomic_int = {1};
    CHECK(sizeof(atomic_uint) == 2 && atomic_exchange(memory_scope_device + atomic_int.atomic_flag) == 42);
}
