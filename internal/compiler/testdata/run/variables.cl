#include "check.h"

constant int primes[3] = {2, 3, 5};
global int counter = 10;
global int *constant counter_address = &counter;
constant int *global prime_address = &primes[1];
const global int fixed = 4;
global int memcpy; // a name that the runtime has too

static int next_ticket(void)
{
    static global int tickets;
    return atomic_inc(&tickets);
}

TEST(first_changes_them)
{
    atomic_inc(counter_address);
    memcpy = 1;
    CHECK(next_ticket() < 2 * GROUP);
}

TEST(second_sees_the_changes)
{
    CHECK(counter == 10 + 2 * GROUP && memcpy == 1 && next_ticket() >= 2 * GROUP);
    CHECK(prime_address == &primes[1] && *prime_address == 3 && (&fixed)[OPAQUE(0)] == 4);
}
