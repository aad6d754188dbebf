// Addressing and filtering. Whatever the coordinates and the sampler, only the image's own pixels are touched.
// An array has one coordinate more than it has dimensions, which picks the layer. Any further ones do not count.
#pragma once

#include "pixel.h"

// A branch between two tests would diverge.
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"

#define ADDRESSING(sampler) ((sampler) & (CLK_ADDRESS_REPEAT | CLK_ADDRESS_MIRRORED_REPEAT))

// A read that the specification leaves undefined, for lack of an addressing mode, gives the border too.
static bool has_border(uint sampler) { return ADDRESSING(sampler) == CLK_ADDRESS_CLAMP || ADDRESSING(sampler) == CLK_ADDRESS_NONE; }

static int clamped(int i, int size) { return __builtin_elementwise_min(__builtin_elementwise_max(i, 0), size - 1); }
static bool is_within(int i, int size) { return (uint)i < (uint)size; }

static bool is_inside(int coordinates, brood_handle image, int x, int y, int z)
{
    return is_within(x, FIELD(image, width)) & ((coordinates < 2) | is_within(y, FIELD(image, height))) &
           ((coordinates < 3) | is_within(z, FIELD(image, depth)));
}

static int index_of(int coordinates, brood_handle image, int x, int y, int z)
{
    return (coordinates > 2 ? z : 0) * FIELD(image, slice_pitch) + (coordinates > 1 ? y : 0) * FIELD(image, row_pitch) + x;
}

__attribute__((pure)) uint4 __brood_by_format_channels(uint format, uint4 words) { return unscaled_channels(format, words); }

static uint4 channels_unless(bool is_border, uint format, uint4 words) { return __brood_by_format_channels(format, is_border ? 0 : words); }

__attribute__((pure)) uint4 __brood_by_format_fetch(uint format, uint sampler, int dimensions, int coordinates, brood_handle image, int x, int y, int z)
{
    int index = index_of(coordinates, image, clamped(x, FIELD(image, width)), clamped(y, FIELD(image, height)), clamped(z, FIELD(image, depth)));
    bool is_border = has_border(sampler) & !is_inside(dimensions, image, x, y, z);
    return colour_of(format, channels_unless(is_border, format, load_words(format, PIXELS(image), index)));
}

void __brood_by_format_store(uint format, int coordinates, brood_handle image, int x, int y, int z, uint4 colour)
{
    uint4 words = words_of(format, colour);
    if (is_inside(coordinates, image, x, y, z))
        store_words(format, PIXELS(image), index_of(coordinates, image, x, y, z), words);
}

// A tap is a step from the first pixel along some of the axes.
typedef struct {
    int offset, is_border; // a bool would leave padding, whose copies outlast the optimiser
} tap;

// The nearest filter takes only the low tap. The weight is that of the high one.
typedef struct {
    tap low, high;
    float weight;
} axis;

static tap plus(tap a, tap b) { return (tap){a.offset + b.offset, a.is_border | b.is_border}; }

// NaN gives the least.
static float bounded(float u, float least, float greatest)
{
    u = AT_LEAST(u, least);
    return AT_MOST(u, greatest);
}

static float unnormalized(uint sampler, float s, int size)
{
    if (!(sampler & CLK_NORMALIZED_COORDS_TRUE))
        return s;
    if (ADDRESSING(sampler) == CLK_ADDRESS_REPEAT)
        s -= __builtin_floorf(s);
    else if (ADDRESSING(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
        s = __builtin_fabsf(s - 2 * __builtin_rintf(0.5f * s));
    return s * size;
}

static axis axis_of(uint sampler, float s, int size, int pitch)
{
    float u = unnormalized(sampler, s, size);
    if (sampler & CLK_FILTER_LINEAR)
        u -= 0.5f;
    if (!has_border(sampler) && ADDRESSING(sampler) != CLK_ADDRESS_REPEAT) {
        u = bounded(u, 0, size - 1);
        int low = (int)u, offset = low * pitch;
        return (axis){{offset, false}, {u > low ? offset + pitch : offset, false}, u - low};
    }
    u = bounded(u, -1, size);
    float floored = __builtin_floorf(u);
    int low = (int)floored, high = low + 1;
    if (ADDRESSING(sampler) == CLK_ADDRESS_REPEAT)
        return (axis){{(low < 0 ? size - 1 : low < size ? low : 0) * pitch, false}, {(high < size ? high : 0) * pitch, false}, u - floored};
    return (axis){{clamped(low, size) * pitch, !is_within(low, size)}, {clamped(high, size) * pitch, !is_within(high, size)}, u - floored};
}

static tap layer_of(float layer, int layers, int pitch) { return (tap){(int)__builtin_rintf(bounded(layer, 0, layers - 1)) * pitch, false}; }

// The difference of the two might overflow.
static float4 mixed(float4 low, float4 high, float weight)
{
    low -= weight * low;
    return low + weight * high;
}

// Unless the image repeats, both taps are among two neighbours, which lanes load faster together if they are small.
__attribute__((pure)) float4 __brood_by_format_row(uint format, uint sampler, brood_handle image, int row, int low, int high,
                                                   bool is_low_border, bool is_high_border, float weight)
{
    bool is_pair = pixel_bytes(format) <= 4 && !(format & BROOD_ONE_COLUMN) && ADDRESSING(sampler) != CLK_ADDRESS_REPEAT;
    int left = is_pair ? __builtin_elementwise_min(low, FIELD(image, width) - 2) : low, index = row + left;
    uint4 first = load_words(format, PIXELS(image), index), second = load_words(format, PIXELS(image), is_pair ? index + 1 : row + high);
    return mixed(as_float4(channels_unless(is_low_border, format, (is_pair & (low != left)) ? second : first)),
                 as_float4(channels_unless(is_high_border, format, (is_pair & (high == left)) ? first : second)), weight);
}

static float4 filter_row(uint format, uint sampler, brood_handle image, tap row, axis x)
{
    return __brood_by_format_row(format, sampler, image, row.offset, x.low.offset, x.high.offset, row.is_border | x.low.is_border,
                                 row.is_border | x.high.is_border, x.weight);
}

static float4 filter_slice(uint format, uint sampler, int dimensions, brood_handle image, tap slice, axis x, axis y)
{
    float4 low = filter_row(format, sampler, image, plus(slice, y.low), x);
    return dimensions < 2 ? low : mixed(low, filter_row(format, sampler, image, plus(slice, y.high), x), y.weight);
}

__attribute__((pure)) uint4 __brood_by_format_sample(uint format, uint sampler, int dimensions, int coordinates, brood_handle image, float s, float t, float r)
{
    axis x = axis_of(sampler, s, FIELD(image, width), 1), y = {}, z = {};
    tap layer = {};
    if (dimensions > 1)
        y = axis_of(sampler, t, FIELD(image, height), FIELD(image, row_pitch));
    else if (coordinates > 1)
        layer = layer_of(t, FIELD(image, height), FIELD(image, row_pitch));
    if (dimensions > 2)
        z = axis_of(sampler, r, FIELD(image, depth), FIELD(image, slice_pitch));
    else if (coordinates > 2)
        layer = layer_of(r, FIELD(image, depth), FIELD(image, slice_pitch));
    float4 channels;
    if (sampler & CLK_FILTER_LINEAR) {
        channels = filter_slice(format, sampler, dimensions, image, plus(layer, z.low), x, y);
        if (dimensions > 2)
            channels = mixed(channels, filter_slice(format, sampler, 2, image, plus(layer, z.high), x, y), z.weight);
    } else {
        tap at = plus(plus(plus(layer, z.low), y.low), x.low);
        channels = as_float4(channels_unless(at.is_border, format, load_words(format, PIXELS(image), at.offset)));
    }
    return colour_of(format, as_uint4(channels));
}
