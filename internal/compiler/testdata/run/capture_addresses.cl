#include "check.h"

typedef struct { int a; float4 v; int tail[2]; } Record;

#define TWICE(variable) (*&(variable) + *&variable)

static int read_private(const private int *p) { return *p; }

#define CHECK_ADDRESSES                                                   \
    CHECK(*&x == 7 && &x == &x && TWICE(x) == 14);                        \
    CHECK(read_private(&x) == 7 && read_private(&s.a) == 1);              \
    CHECK((&s)->tail[1] == 4 && (&v)->y == 6 && (*&array)[1] == 9);       \
    CHECK(*&shared == 3 && to_private(&shared) != NULL);                  \
    CHECK(to_private(&x) != NULL && to_private(&s.a) != NULL);            \
    CHECK(^{ return *&x; }() == 7);                                       \
    int own[2] = {0};                                                     \
    CHECK((x == 7 ? array : own)[1] == 9 && s.tail != own);               \
    CHECK(*(x == 7 ? &s.tail[1] : &own[0]) == 4)

#define CAPTURED                        \
    int x = OPAQUE(7);                  \
    Record s = {1, 2, {3, 4}};          \
    int2 v = (int2)(5, 6);              \
    int array[2] = {8, 9};              \
    local int shared;                   \
    shared = 3;                         \
    barrier(CLK_LOCAL_MEM_FENCE)

TEST(in_a_called_block)
{
    CAPTURED;
    void (^block)(void) = ^{ CHECK_ADDRESSES; };
    x = 0;
    block();
}

TEST(in_an_enqueued_block)
{
    CAPTURED;
    ENQUEUE(3, ^{ CHECK_ADDRESSES; });
}

TEST(the_duplicate_is_not_the_original)
{
    int x = 1;
    const int *original = &x;
    CHECK(^{ return &x != original; }());
}
