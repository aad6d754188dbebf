// test/behaviour holds the arithmetic and the functions of one half to their bounds.
#include "check.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

TEST(vectors_of_halves)
{
    half4 v = (half4)(1, -2, 0.5h, 4) * (half)OPAQUE(1);
    CHECK(all(v * v + 1.0h == (half4)(2, 5, 1.25h, 17)) && all((v < 1.0h) == (short4)(0, -1, -1, 0)));
    CHECK(dot(v, v) == 21.25h && all(cross(v.xyz, v.wzy) == (half3)(3.75h, 4, 8.5h)) && distance(v.xw, v.ww - (half2)(0, 4)) == 5);
    CHECK(all(clamp(v, 0.0h, 2.0h) == (half4)(1, 0, 0.5h, 2)) && all(mix(v, -v, 0.25h) == v / 2.0h) && all(step(1.0h, v) == (half4)(1, 0, 0, 1)));
    CHECK(all(signbit(v) == (short4)(0, -1, 0, 0)) && signbit(v.y) == 1 && all(ilogb(v) == (int4)(0, 1, -1, 2)));
    CHECK(all(convert_int4_rtp(v) == (int4)(1, -2, 1, 4)) && all(convert_double4(v) == (double4)(1, -2, 0.5, 4)));
    // Their squares are beyond all halves.
    CHECK(length((half2)(3000, 4000) * v.x) == 5000 && all(normalize((half2)(0, 60000) * v.x) == (half2)(0, 1)));
}

TEST(moved_halves_keep_their_bits)
{
    const ushort signalling = 0x7c01;
    half odd = as_half((ushort)OPAQUE(signalling)), row[5] = {0};
    half4 v = (half4)(1, odd, 3, 4);
    CHECK(as_ushort(shuffle(v, (ushort2)OPAQUE(1)).x) == signalling && shuffle2(v, v.wzyx, (ushort2)OPAQUE(4)).y == 4);
    CHECK(as_ushort(select(v.x, odd, (short)OPAQUE(1))) == signalling && select(v, v.wzyx, (ushort4)OPAQUE(1)).x == 1);
    CHECK(as_ushort(sub_group_broadcast(odd, 0)) == signalling && isnan(nan((ushort)OPAQUE(0))));
    vstore3(v.xyz, 0, row + OPAQUE(1));
    CHECK(as_ushort(vload4(0, row + 1).y) == signalling && row[4] == 0);
}

TEST(halves_in_groups)
{
    local half2 shared[GROUP];
    uint item = get_local_id(0), lane = get_sub_group_local_id();
    half own = item / 2.0h;
    CHECK(work_group_reduce_add(own) == 33 && work_group_scan_inclusive_max(own) == own && work_group_broadcast(own, 5) == 2.5h);
    CHECK(work_group_scan_exclusive_min(own) == (item == 0 ? INFINITY : 0));
    CHECK(sub_group_scan_exclusive_add(0.5h) == lane / 2.0h && sub_group_reduce_min(own) == own - lane / 2.0h);
    CHECK(sub_group_shuffle_xor(own, 1) == (item ^ 1) / 2.0h);

    global half2 *copy = (global half2 *)results->scratch + get_group_id(0) * GROUP;
    shared[item] = (half2)(own, -own);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copied = async_work_group_copy(copy, shared, GROUP, 0);
    wait_group_events(1, &copied);
    CHECK(copy[GROUP - 1 - item].y == own - 5.5h);
}

TEST(blocks_capture_halves)
{
    char first = OPAQUE(3);
    half scalar = get_global_id(0) / 4.0h;
    half3 vector = (half3)(scalar, 1, first);
    ENQUEUE(2, ^{ CHECK(first == 3 && all(vector * 2.0h == (half3)(scalar + scalar, 2, 6))); });
}

// LLVM loses the sign when it narrows two choices of widened halves that share a comparison.
TEST(extremes_keep_the_sign_of_zero)
{
    half zero = as_half((ushort)OPAQUE(0x8000));
    CHECK(as_ushort(max(zero, 0.0h)) - as_ushort(fmin(0.0h, zero)) == 0x8000);
}
