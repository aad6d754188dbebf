#include "check.h"

TEST(no_variable_can_be_written)
{
    static const global float tenth = 0.1f;
    CHECK((&tenth)[OPAQUE(0)] == 0.1f);
}
