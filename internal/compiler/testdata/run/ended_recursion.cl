// Recursion that constant arguments end.
#include "check.h"

static int reduced(int x, const uint slack) { return slack > 4 ? reduced(x & 15, 1) : x + slack; }
static int through_a_caller(int x, uint slack) { return reduced(x, 2 * slack); }

TEST(one_self_call)
{
    int x = OPAQUE(100);
    CHECK(reduced(x, 2) == 102 && reduced(x, 9) == 5 && through_a_caller(x, 1) == 102 && through_a_caller(x, 3) == 5);
    CHECK(reduced(x, OPAQUE(3)) == 103 && reduced(x, OPAQUE(5)) == 5);
}

static bool is_loose(int x, uint slack) { return slack > 4; }
static int tightened(int x, uint slack) { return is_loose(x, slack) ? tightened(x & 15, 1) : x + slack; }
static int walk(int x, int2 steps) { return steps.x ? walk(x + steps.y, (int2)(steps.x - 1, steps.y)) : x; }

TEST(constants_in_helpers_and_vectors)
{
    CHECK(tightened(OPAQUE(100), 9) == 5 && walk(OPAQUE(1), (int2)(3, 4)) == 13);
}

int down(int x, int steps);
int up(int x, int steps) { return steps == 0 ? x : down(2 * x, steps - 1); }
int down(int x, int steps) { return steps == 0 ? x : up(x - 1, steps - 1); }
static int half_of(int n) { return n / 2; }
static int sum(global int *p, int count) { return count == 1 ? *p : sum(p, half_of(count)) + sum(p + half_of(count), count - half_of(count)); }
static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static int count_down(int x, int n) { return n ? count_down(x + 1, n - 1) : x; }

TEST(chains_and_trees)
{
    for (int i = 0; i < 13; i++)
        atomic_max(results->scratch + i, i);
    CHECK(up(OPAQUE(3), 5) == 18 && sum(results->scratch, 13) == 78);
    CHECK(fibonacci(60) == 1548008755920 && count_down(OPAQUE(1), 200) == 201);
}

static int2 scan(local int *p, int2 own, int distance)
{
    if (distance >= GROUP)
        return own;
    int id = get_local_id(0);
    p[id] = own.x;
    barrier(CLK_LOCAL_MEM_FENCE);
    own += (int2)(id >= distance ? p[id - distance] : 0, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    return scan(p, own, 2 * distance);
}

TEST(with_barriers)
{
    local int shared[GROUP];
    CHECK(all(scan(shared, (int2)(1, 0), 1) == (int2)(get_local_id(0) + 1, 4)));
}

TEST(in_blocks)
{
    int steps = 2;
    int (^called)(int) = ^(int x) { return up(x, steps); };
    CHECK(called(OPAQUE(3)) == 5);
    ENQUEUE(1, ^{ CHECK(reduced(OPAQUE(100), 9) == 5); });
}
