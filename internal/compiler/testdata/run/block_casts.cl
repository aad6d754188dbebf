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
