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
