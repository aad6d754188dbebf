// Options: -cl-std=CL1.2
#include "check.h"

#define ADVANCES(read)                                  \
    ({                                                  \
        ulong start = read, now = start;                \
        barrier(CLK_LOCAL_MEM_FENCE);                   \
        for (int i = 0; i < 1 << 20 && now == start; i++) \
            now = read;                                 \
        now > start;                                    \
    })

TEST(clocks)
{
    CHECK(ADVANCES(clock_read_device()) & ADVANCES(clock_read_work_group()) & ADVANCES(as_ulong(clock_read_hilo_sub_group())));
    ulong before = clock_read_device();
    uint2 halves = clock_read_hilo_device();
    CHECK(before <= upsample(halves.hi, halves.lo) && upsample(halves.hi, halves.lo) <= clock_read_device());
}
