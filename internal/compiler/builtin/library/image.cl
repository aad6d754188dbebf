// The overloads of read_image, write_image and the queries of images.
#include "image/sample.h"
#include "overload.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

#define SAMPLER(sampler) (uint) __builtin_astype(sampler, ulong)

// Every image is addressed as one of five shapes. Its place is the number of its coordinates, the image, and their values.
#define DIMENSIONS_line 1
#define DIMENSIONS_lines 1
#define DIMENSIONS_plane 2
#define DIMENSIONS_planes 2
#define DIMENSIONS_volume 3
#define PLACE_line(at) 1, HANDLE(image), at, 0, 0
#define PLACE_lines PLACE_plane
#define PLACE_plane(at) 2, HANDLE(image), at.x, at.y, 0
#define PLACE_planes PLACE_volume
#define PLACE_volume(at) 3, HANDLE(image), at.x, at.y, at.z
#define EXTENT(name) FIELD(HANDLE(image), name)

// Each colour has a suffix, a type, the filters that it allows, and conversions from and to bits.
#define FROM_BITS_float4 as_float4
#define FROM_BITS_half4(bits) narrowed(as_float4(bits))
#define FROM_BITS_int4 as_int4
#define FROM_BITS_uint4
#define FROM_BITS_float(bits) as_float4(bits).x
#define TO_BITS_float4 as_uint4
#define TO_BITS_half4(colour) as_uint4(widened(colour))
#define TO_BITS_int4 as_uint4
#define TO_BITS_uint4
#define TO_BITS_float(depth) as_uint4((float4)depth)
#define EACH_COLOUR(M, ...) \
    M(f, float4, CLK_FILTER_LINEAR, __VA_ARGS__) M(h, half4, CLK_FILTER_LINEAR, __VA_ARGS__) M(i, int4, 0, __VA_ARGS__) M(ui, uint4, 0, __VA_ARGS__)
#define ONLY_DEPTH(M, ...) M(f, float, CLK_FILTER_LINEAR, __VA_ARGS__)

#define READ(how, Colour, sampler, shape) \
    { return FROM_BITS_##Colour(__brood_by_format_##how(EXTENT(format), sampler, DIMENSIONS_##shape, PLACE_##shape(at))); }

#define SAMPLED_READS(suffix, Colour, linear, Image, N, shape)                                       \
    OVERLOAD Colour read_image##suffix(read_only Image image, sampler_t sampler, int##N at)          \
        READ(fetch, Colour, SAMPLER(sampler), shape)                                                 \
    OVERLOAD Colour read_image##suffix(read_only Image image, sampler_t sampler, float##N at)        \
        READ(sample, Colour, SAMPLER(sampler) & (~CLK_FILTER_LINEAR | linear), shape)

#define PLAIN_READ(suffix, Colour, linear, access, Image, N, shape) \
    OVERLOAD Colour read_image##suffix(access Image image, int##N at) READ(fetch, Colour, CLK_ADDRESS_NONE, shape)

#define WRITE(suffix, Colour, linear, access, Image, N, shape)                                \
    OVERLOAD void write_image##suffix(access Image image, int##N at, Colour colour)           \
    {                                                                                         \
        __brood_by_format_store(EXTENT(format), PLACE_##shape(at), TO_BITS_##Colour(colour)); \
    }

#define SIZE(Type, name, Image, size) OVERLOAD Type get_image_##name(Image image) { return size; }
#define SIZES_line(Image) SIZE(int, width, Image, EXTENT(width))
#define SIZES_lines(Image) SIZES_line(Image) SIZE(size_t, array_size, Image, EXTENT(height))
#define SIZES_rows(Image) SIZES_line(Image) SIZE(int, height, Image, EXTENT(height))
#define SIZES_plane(Image) SIZES_rows(Image) SIZE(int2, dim, Image, ((int2)(EXTENT(width), EXTENT(height))))
#define SIZES_planes(Image) SIZES_plane(Image) SIZE(size_t, array_size, Image, EXTENT(depth))
#define SIZES_volume(Image) \
    SIZES_rows(Image) SIZE(int, depth, Image, EXTENT(depth)) SIZE(int4, dim, Image, ((int4)(EXTENT(width), EXTENT(height), EXTENT(depth), 0)))

#define QUERIES(Image, shape)                                                                     \
    SIZES_##shape(Image)                                                                          \
    OVERLOAD int get_image_channel_order(Image image) { return order_of(EXTENT(format)); }        \
    OVERLOAD int get_image_channel_data_type(Image image) { return type_of(EXTENT(format)); }

#define UNSAMPLED_IMAGE(COLOURS, Image, N, shape)    \
    COLOURS(PLAIN_READ, read_only, Image, N, shape)  \
    COLOURS(PLAIN_READ, read_write, Image, N, shape) \
    COLOURS(WRITE, write_only, Image, N, shape)      \
    COLOURS(WRITE, read_write, Image, N, shape)      \
    QUERIES(read_only Image, shape) QUERIES(write_only Image, shape) QUERIES(read_write Image, shape)

#define IMAGE(COLOURS, Image, N, shape) UNSAMPLED_IMAGE(COLOURS, Image, N, shape) COLOURS(SAMPLED_READS, Image, N, shape)

UNSAMPLED_IMAGE(EACH_COLOUR, image1d_buffer_t, , line)
IMAGE(EACH_COLOUR, image1d_t, , line)
IMAGE(EACH_COLOUR, image1d_array_t, 2, lines)
IMAGE(EACH_COLOUR, image2d_t, 2, plane)
IMAGE(EACH_COLOUR, image2d_array_t, 4, planes)
IMAGE(EACH_COLOUR, image3d_t, 4, volume)
IMAGE(ONLY_DEPTH, image2d_depth_t, 2, plane)
IMAGE(ONLY_DEPTH, image2d_array_depth_t, 4, planes)
