#include "check.h"

typedef int (^Function)(int);
typedef void (^Job)(void);

Function successor = (Function)^(int x) { return x + 1; };

TEST(called)
{
    int n = OPAQUE(5);
    Function add = (Function)^(int x) { return x + n; };
    Function again = (Function)(int (^)(int))add, braced = {add};
    CHECK(add(1) == 6 && again(2) == 7 && braced(3) == 8 && ((Function)add)(4) == 9 && ((const Function)successor)(1) == 2);
    CHECK(((Function)(^(int x) { return x * n; }))(2) == 10);
    CHECK(add);
}

TEST(enqueued)
{
    int n = OPAQUE(5);
    ENQUEUE(1, (Job)^{ CHECK(n == 5); });
    Job job = (Job)^{ CHECK(n == 5); };
    ENQUEUE(1, (Job)job);
}

TEST(queried) { CHECK(get_kernel_work_group_size((Job)^{ CHECK(false); }) > 0); }

void (^const in_parentheses)(void) = (^{});

TEST(blocks_may_be_in_parentheses_and_flags_of_any_type)
{
    long wide_flags = OPAQUE(CLK_ENQUEUE_FLAGS_WAIT_KERNEL);
    void (^check)(void) = (^{ CHECK((^{ return wide_flags; })() == CLK_ENQUEUE_FLAGS_WAIT_KERNEL); });
    (in_parentheses)();
    enqueue_kernel(get_default_queue(), wide_flags, ndrange_1D(get_kernel_work_group_size((check)) > 0), ((check)));
}
