// Options: -cl-std=CL1.2
#include "check.h"

TEST(fields_of_bits)
{
    uint none = OPAQUE(0), four = OPAQUE(4);
    CHECK(bitfield_insert(0x12345678u, 0xfabu, four, 8) == 0x12345ab8 && bitfield_insert(1, -2, none, 32) == -2);
    CHECK(bitfield_insert(7L, -1L, 64, none) == 7 && bitfield_insert((char)1, (char)-1, four, four) == -15);
    CHECK(all(bitfield_insert((ushort3)(0, 0xffff, 0x1234), (ushort3)(0xff, 0, 0xa), 12, four) == (ushort3)(0xf000, 0x0fff, 0xa234)));
    CHECK(bitfield_extract_unsigned((char)-96, four, four) == 10 && bitfield_extract_signed((uchar)0xa0, four, four) == -6);
    CHECK(bitfield_extract_signed(-1, 32, none) == 0 && bitfield_extract_signed(ULONG_MAX - 1, none, 64) == -2);
    CHECK(all(bitfield_extract_signed((char2)(0x70, 0x30), four, 3) == (char2)(-1, 3)));
    CHECK(all(bitfield_extract_unsigned((long2)(-1, 1L << 62), 60, four) == (ulong2)(15, 4)));
}

TEST(reversed_bits)
{
    CHECK(bit_reverse(OPAQUE(1u)) == 0x80000000 && bit_reverse((char)OPAQUE(3)) == -64 && bit_reverse(OPAQUE(6L)) == 3L << 61);
    CHECK(all(bit_reverse((ushort3)(OPAQUE(1), 0x00f0, 0x1234)) == (ushort3)(0x8000, 0x0f00, 0x2c48)));
}

TEST(dot_products_of_bytes)
{
    uint a = OPAQUE(0xff800201), b = OPAQUE(0x8003fe7f);
    CHECK(dot_4x8packed_uu_uint(a, b) == 127 + 2 * 254 + 128 * 3 + 255 * 128 && dot_4x8packed_ss_int(a, b) == 127 - 2 * 2 - 128 * 3 + 128);
    CHECK(dot_4x8packed_us_int(a, b) == 127 - 2 * 2 + 128 * 3 - 255 * 128 && dot_4x8packed_su_int(a, b) == 127 + 2 * 254 - 128 * 3 - 128);
    CHECK(dot(as_uchar4(a), as_char4(b)) == -32133 && dot(as_char4(a), as_uchar4(b)) == 123 && dot((float2)(2, 3), (float2)(4, a & 1)) == 11);
    CHECK(dot_acc_sat(as_uchar4(a), as_uchar4(b), UINT_MAX - 9) == UINT_MAX && dot_acc_sat(as_char4(a), as_char4(b), 3) == -130);
    CHECK(dot_acc_sat_4x8packed_us_int(a, b, INT_MIN + 9) == INT_MIN && dot_acc_sat_4x8packed_su_int(a, b, INT_MAX - 9) == INT_MAX);
}
