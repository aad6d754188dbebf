#include "check.h"

typedef struct { char c; float4 v; int pair[2]; } Padded;

global int shared_counter[2 * GROUP];
int (^const triple)(int) = ^(int x) { return 3 * x; };

TEST(captures_are_copies_made_at_the_definition)
{
    int x = OPAQUE(1);
    Padded s = {'a', (float4)(1, 2, 3, 4), {5, 6}};
    float3 v = (float3)(7, 8, 9);
    int (^sum)(void) = ^{ return x + 1 + s.pair[1] + (int)v.z; };
    x = 2;
    s.pair[1] = 0;
    v = 0;
    CHECK(sum() == 17);
}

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

TEST(program_scope_variables_are_shared)
{
    size_t id = get_global_id(0);
    int (^read)(void) = ^{ return shared_counter[id]; };
    shared_counter[id] = 5;
    CHECK(triple(read()) == 15);
}

static int in_helper(int base)
{
    Padded (^make)(char) = ^(char c) { return (Padded){c, (float4)base, {base, c}}; };
    return make(2).pair[0] + make(3).pair[1];
}

TEST(blocks_take_arguments_and_return_structs) { CHECK(in_helper(get_global_id(0)) == get_global_id(0) + 3); }

TEST(each_turn_of_a_loop_captures_anew)
{
    int sum = 0;
    for (int i = 0; i < OPAQUE(4); i++) {
        int (^get)(void) = ^{ return i; };
        int (^alias)(void) = get;
        sum += alias();
    }
    CHECK(sum == 6);
}
