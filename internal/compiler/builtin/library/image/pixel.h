// The formats of pixels. A pixel's bytes are its words, which hold its channels, which make a colour.
// Channels and colours are the bits of integers for a format of integers, and else of floats.
#pragma once

#include "../half.h"
#include "../math/polynomial.h"
#include "descriptor.h"

static bool is_srgb(uint format) { return order_of(format) == CLK_sRGBA || order_of(format) == CLK_sBGRA; }

// ---- Reading

static uint4 load_words(uint format, global const void *pixels, int index)
{
    switch (pixel_bytes(format)) {
    case 1: return (uint4)(((global const uchar *)pixels)[index], 0, 0, 0);
    case 2: return (uint4)(((global const ushort *)pixels)[index], 0, 0, 0);
    case 4: return (uint4)(((global const uint *)pixels)[index], 0, 0, 0);
    case 8: return (uint4)(((global const uint2 *)pixels)[index], 0, 0);
    default: return ((global const uint4 *)pixels)[index];
    }
}

// y^2.4 is y^2 sqrt(y)^0.8. The polynomial is a least-squares fit of that power, within 5e-6, and exact at 1.
static float from_srgb(float c)
{
    float y = 1 + (c - 1) * (1 / 1.055f), d = __builtin_sqrtf(y) - 1;
    float power = DEGREE_6(d, 1, 0.799906265f, -0.0824133167f, 0.0116796243f, -0.0934115815f, -0.121380328f, -0.10172846f);
    return c <= 0.04045f ? c * (1 / 12.92f) : y * y * power;
}

#define FLOATS(integers) __builtin_convertvector(integers, float4)
#define AT_LEAST(x, least) ((x) > (least) ? (x) : (least))
#define AT_MOST(x, greatest) ((x) < (greatest) ? (x) : (greatest))

static int4 signed_bytes(uint4 words) { return as_int4(words.xxxx << (uint4)(24, 16, 8, 0)) >> 24; }
static int4 signed_shorts(uint4 words) { return as_int4(words.xxyy << (uint4)(16, 0, 16, 0)) >> 16; }
static int4 unsigned_shorts(uint4 words) { return as_int4(words.xxyy >> (uint4)(0, 16, 0, 16) & 0xffff); }

// The middle bytes stay where they are, since a product moves them for free.
static float4 unshifted_bytes(uint word) { return FLOATS(as_int4((uint4)(word & 0xff, word & 0xff00, word & 0xff0000, word >> 24))); }
#define BYTE_SHIFTS (float4)(1, 0x1p-8f, 0x1p-16f, 1)

// For a channel, this is the rounded quotient. Programs multiply that by the divisor, and count on getting the channel back.
static float4 divided(float4 x, float4 shifts, int divisor)
{
    float4 exact = shifts / (divisor + 1);
    return x * exact + x * (exact / divisor);
}

// Normalized channels are yet to be scaled, which a filter does only once.
static uint4 unscaled_channels(uint format, uint4 words)
{
    if (is_srgb(format)) {
        float4 c = divided(unshifted_bytes(words.x), BYTE_SHIFTS, UCHAR_MAX);
        return as_uint4((float4)(from_srgb(c.x), from_srgb(c.y), from_srgb(c.z), c.w));
    }
    switch (type_of(format)) {
    case CLK_UNORM_INT8: return as_uint4(unshifted_bytes(words.x));
    case CLK_UNORM_INT16: return as_uint4(FLOATS(unsigned_shorts(words)));
    case CLK_SNORM_INT8: return as_uint4(FLOATS(AT_LEAST(signed_bytes(words), (int4)-CHAR_MAX)));
    case CLK_SNORM_INT16: return as_uint4(FLOATS(AT_LEAST(signed_shorts(words), (int4)-SHRT_MAX)));
    case CLK_SIGNED_INT8: return as_uint4(signed_bytes(words));
    case CLK_SIGNED_INT16: return as_uint4(signed_shorts(words));
    case CLK_UNSIGNED_INT8: return words.xxxx >> (uint4)(0, 8, 16, 24) & 0xff;
    case CLK_UNSIGNED_INT16: return as_uint4(unsigned_shorts(words));
    case CLK_HALF_FLOAT: return as_uint4(widened(as_half4(__builtin_convertvector(unsigned_shorts(words), ushort4))));
    default: return words;
    }
}

static uint4 scaled(uint format, uint4 channels)
{
    switch (is_srgb(format) ? CLK_FLOAT : type_of(format)) {
    case CLK_UNORM_INT8: return as_uint4(divided(as_float4(channels), BYTE_SHIFTS, UCHAR_MAX));
    case CLK_UNORM_INT16: return as_uint4(divided(as_float4(channels), 1, USHRT_MAX));
    case CLK_SNORM_INT8: return as_uint4(divided(as_float4(channels), 1, CHAR_MAX));
    case CLK_SNORM_INT16: return as_uint4(divided(as_float4(channels), 1, SHRT_MAX));
    default: return channels;
    }
}

// Channels of zero give the order's border colour.
static uint4 colour_of(uint format, uint4 unscaled)
{
    uint4 c = scaled(format, unscaled);
    uint one = type_of(format) >= CLK_SIGNED_INT8 && type_of(format) <= CLK_UNSIGNED_INT32 ? 1 : as_uint(1.0f);
    switch (order_of(format)) {
    case CLK_R: case CLK_DEPTH: return (uint4)(c.x, 0, 0, one);
    case CLK_A: return (uint4)(0, 0, 0, c.x);
    case CLK_RG: return (uint4)(c.xy, 0, one);
    case CLK_RA: return (uint4)(c.x, 0, 0, c.y);
    case CLK_BGRA: case CLK_sBGRA: return c.zyxw;
    case CLK_ARGB: return c.yzwx;
    case CLK_INTENSITY: return c.xxxx;
    case CLK_LUMINANCE: return (uint4)(c.xxx, one);
    default: return c;
    }
}

// ---- Writing

static uint4 channels_of(uint format, uint4 colour)
{
    switch (order_of(format)) {
    case CLK_A: return colour.wwww;
    case CLK_RA: return colour.xwww;
    case CLK_BGRA: case CLK_sBGRA: return colour.zyxw;
    case CLK_ARGB: return colour.wxyz;
    default: return colour;
    }
}

// The polynomial in the fourth root is a least-squares fit, within a fiftieth of a level.
static float to_srgb(float linear)
{
    float d = __builtin_sqrtf(__builtin_sqrtf(AT_MOST(linear, 1))) - 1;
    float curved = DEGREE_5(d, 1, 1.7580092f, 0.58063385f, -0.0943245604f, -0.0420218406f, -0.0635181518f);
    return linear >= 0.0031308f ? curved : 12.92f * linear;
}

// The low bits of the sum are the nearest integer, in two's complement, and sums are ordered as their bits are. NaN gives the least.
static uint4 rounded(float4 value, float least, float greatest)
{
    value *= greatest;
    value = AT_LEAST(value, (float4)least);
    return __builtin_elementwise_min(as_uint4(value + 0x1.8p23f), (uint4)as_uint(greatest + 0x1.8p23f));
}

static float4 zero_for_nan(float4 value) { return value == value ? value : 0; }

static uint4 saturated(uint4 channels, int least, int greatest)
{
    int4 raised = AT_LEAST(as_int4(channels), (int4)least);
    return as_uint4(AT_MOST(raised, (int4)greatest));
}

// Only the low bits of each result count.
static uint4 quantised(uint format, uint4 channels)
{
    float4 real = as_float4(channels);
    if (is_srgb(format))
        real = (float4)(to_srgb(real.x), to_srgb(real.y), to_srgb(real.z), real.w);
    switch (type_of(format)) {
    case CLK_UNORM_INT8: return rounded(real, 0, UCHAR_MAX);
    case CLK_UNORM_INT16: return rounded(real, 0, USHRT_MAX);
    case CLK_SNORM_INT8: return rounded(zero_for_nan(real), CHAR_MIN, CHAR_MAX);
    case CLK_SNORM_INT16: return rounded(zero_for_nan(real), SHRT_MIN, SHRT_MAX);
    case CLK_SIGNED_INT8: return saturated(channels, CHAR_MIN, CHAR_MAX);
    case CLK_SIGNED_INT16: return saturated(channels, SHRT_MIN, SHRT_MAX);
    case CLK_UNSIGNED_INT8: return AT_MOST(channels, (uint4)UCHAR_MAX);
    case CLK_UNSIGNED_INT16: return AT_MOST(channels, (uint4)USHRT_MAX);
    case CLK_HALF_FLOAT: return __builtin_convertvector(as_ushort4(narrowed(real)), uint4);
    default: return channels;
    }
}

static uint4 words_of(uint format, uint4 colour)
{
    uint4 c = quantised(format, channels_of(format, colour));
    switch (channel_bytes(format)) {
    case 1: return (uint4)((c.x & 0xff) | (c.y & 0xff) << 8 | (c.z & 0xff) << 16 | c.w << 24, 0, 0, 0);
    case 2: return (uint4)((c.x & 0xffff) | c.y << 16, (c.z & 0xffff) | c.w << 16, 0, 0);
    default: return c;
    }
}

static void store_words(uint format, global void *pixels, int index, uint4 words)
{
    switch (pixel_bytes(format)) {
    case 1: ((global uchar *)pixels)[index] = words.x; break;
    case 2: ((global ushort *)pixels)[index] = words.x; break;
    case 4: ((global uint *)pixels)[index] = words.x; break;
    case 8: ((global uint2 *)pixels)[index] = words.xy; break;
    default: ((global uint4 *)pixels)[index] = words;
    }
}
