// A called block sees an array itself, where stock Clang gives it a constant copy.
#include "check.h"

TEST(arrays_are_seen_by_reference)
{
    int array[3] = {0, 1, 2};
    int (^element)(int) = ^(int i) { return ^{ return array[i]; }(); };
    array[1] = 8;
    CHECK(element(OPAQUE(1)) == 8);
}

TEST(local_arrays_are_seen_by_reference_and_local_scalars_copied)
{
    local int array[GROUP], scalar;
    scalar = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int (^neighbour)(void) = ^{ return scalar * array[(get_local_id(0) + 1) % GROUP]; };
    barrier(CLK_LOCAL_MEM_FENCE);
    scalar = 0;
    array[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(neighbour() == (get_local_id(0) + 1) % GROUP);
}

static void set(private int *place, int value) { *place = value; }

#define TWICE(statement) statement; statement

TEST(arrays_can_be_written)
{
    int array[6] = {0}, rows[2][2] = {{0}};
    float4 vectors[1] = {0};
    const int fixed[2] = {1, OPAQUE(2)};
    volatile int shaky[1] = {0};
    ^{
        array[OPAQUE(0)] = sizeof array;
        TWICE(array[1]++);
        *(array + 2) += fixed[1] + 1;
        set(&array[3], 4);
        ^{ (*&array)[4] = 5; }();
        set(array + 5, 6);
        rows[1][OPAQUE(1)] = vectors[0].y = shaky[0] = 7;
    }();
    CHECK(array[0] == 24 && array[1] == 2 && array[2] == 3 && array[3] == 4 && array[4] == 5 && array[5] == 6);
    CHECK(rows[1][1] == 7 && vectors[0].y == 7 && shaky[0] == 7);
}

TEST(local_arrays_can_be_written)
{
    local int array[GROUP], count[1];
    count[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ^{
        array[get_local_id(0)] = get_local_id(0);
        atomic_inc(count);
    }();
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(array[GROUP - 1 - get_local_id(0)] == GROUP - 1 - get_local_id(0) && count[0] == GROUP);
}

TEST(a_child_writes_to_its_own_array_through_a_block)
{
    int copied[2] = {3, 4};
    ENQUEUE(2, ^{
        int own[2] = {0};
        ^{ own[get_global_id(0)] = copied[get_global_id(0)]; }();
        CHECK(own[0] + own[1] == 3 + get_global_id(0));
    });
}
