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

TEST(queues_and_events_are_captured)
{
    queue_t queue = get_default_queue();
    clk_event_t gate = create_user_event();
    global int *opened = &results->scratch[get_global_id(0)];
    retain_event(gate);
    release_event(gate);
    ENQUEUE(1, ^{
        CHECK(is_valid_event(gate));
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &gate, NULL, ^{ CHECK(*opened); });
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{
            *opened = true;
            set_user_event_status(gate, CL_COMPLETE);
            release_event(gate);
        });
    });
}
