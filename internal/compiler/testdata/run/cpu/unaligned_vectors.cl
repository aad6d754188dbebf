// Vectors that are aligned only to their elements.
#include "../check.h"

typedef struct {
    int4 low, high;
} Pair;

typedef struct {
    int4 unused;
    int a, b, c, d;
} Fields;

typedef struct {
    int2 both;
} Small;

// Each item has eight ints to itself, from an odd index on.
#define OWN(base) ((base) + OPAQUE(1) + 8 * get_global_id(0))
#define COUNT (int8)(1, 2, 3, 4, 5, 6, 7, 8)

constant int table[] __attribute__((aligned(64))) = {0, 1, 2, 3, 4, 5, 6, 7, 8};

static bool counts(const int *p, int factor) { return all(vload8(0, p) == COUNT * factor); }
static void twice(int8 *p) { *p *= 2; }
static int element(Pair pair, int index) { return ((int *)&pair)[index & 7]++ + ((int *)&pair)[0]; }

TEST(global_generic_and_constant)
{
    global int *p = OWN(results->scratch);
    *(global int8 *)p = *(constant int8 *)(table + OPAQUE(1));
    twice((int8 *)p);
    CHECK(counts(p, 2));
}

TEST(one_address_for_all_items)
{
    if (get_global_id(0) == 0) {
        global int *p = results->scratch + OPAQUE(1);
        *(global Pair *)p = *(constant Pair *)(table + OPAQUE(1));
        for (int i = 0; i < OPAQUE(2); i++)
            *(volatile global int4 *)p += *(volatile global int4 *)(p + 4);
        CHECK(p[0] == 11 && p[3] == 20);
    }
}

TEST(struct_copies)
{
    global int *p = OWN(results->scratch);
    Pair pair = *(constant Pair *)(table + OPAQUE(1));
    *(global Pair *)p = pair;
    CHECK(counts(p, 1));
    __builtin_memset((global Pair *)p, 0, sizeof pair);
    CHECK(counts(p, 0));
}

TEST(scalar_fields)
{
    global Fields *p = (global Fields *)(results->scratch + OPAQUE(1));
    if (get_global_id(0) == 0) {
        p->a = 1, p->b = 2, p->c = 3, p->d = 4;
        CHECK(results->scratch[OPAQUE(8)] == 4);
    }
}

TEST(local_and_private)
{
    local int shared[8 * GROUP + 1];
    int own[12] = {0};
    local int *p = shared + OPAQUE(1) + 8 * get_local_id(0);
    private int *q = own + OPAQUE(1);
    *(local int8 *)p = COUNT;
    barrier(CLK_LOCAL_MEM_FENCE);
    *(private int8 *)q = *(local int8 *)p;
    CHECK(counts(q, 1) && element(*(private Pair *)q, OPAQUE(7)) == 9);
}

TEST(small_struct_in_a_private_array)
{
    int own[8], id = get_global_id(0);
    for (int i = 0; i < OPAQUE(8); i++)
        own[i] = id + i;
    Small small = *(private Small *)(own + OPAQUE(1));
    *(private Small *)(own + OPAQUE(5)) = small;
    *(global Small *)OWN(results->scratch) = *(private Small *)(own + OPAQUE(3));
    CHECK(own[OPAQUE(5)] == id + 1 && own[OPAQUE(6)] == id + 2 && OWN(results->scratch)[OPAQUE(1)] == id + 4);
}

TEST(built_ins_that_take_pointers)
{
    global float *p = (global float *)results->scratch + OPAQUE(1);
    if (get_global_id(0) == 0) {
        fract((float8)(OPAQUE(2.5f)), (global float8 *)p);
        CHECK(p[OPAQUE(7)] == 2);
    }
}
