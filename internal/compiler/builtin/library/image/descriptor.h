// Reading an image's descriptor.
#pragma once

#include "../../../../contract/abi/image.h"
#include "../intrinsics.h"

#define HANDLE(image) __builtin_astype(image, brood_handle)
#define FIELD(handle, name) __brood_image_field(handle, __builtin_offsetof(struct brood_image, name))
#define PIXELS(handle) __brood_image_pixels(handle, __builtin_offsetof(struct brood_image, pixels))

static inline uint order_of(uint format) { return format >> 16; }
static inline uint type_of(uint format) { return format & 0xffff & ~BROOD_ONE_COLUMN; }

static inline int channel_bytes(uint format)
{
    switch (type_of(format)) {
    case CLK_SNORM_INT8: case CLK_UNORM_INT8: case CLK_SIGNED_INT8: case CLK_UNSIGNED_INT8: return 1;
    case CLK_SIGNED_INT32: case CLK_UNSIGNED_INT32: case CLK_FLOAT: return 4;
    default: return 2;
    }
}

static inline int pixel_bytes(uint format)
{
    switch (order_of(format)) {
    case CLK_R: case CLK_A: case CLK_INTENSITY: case CLK_LUMINANCE: case CLK_DEPTH: return channel_bytes(format);
    case CLK_RG: case CLK_RA: return 2 * channel_bytes(format);
    default: return 4 * channel_bytes(format);
    }
}
