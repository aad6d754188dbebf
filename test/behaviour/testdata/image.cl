// Each kernel takes its coordinates from a buffer, as four floats for each work-item.
#define ID get_global_id(0)

// A child does not know the formats, so it runs the generic code. It leaves its results after the parent's.
#define SAMPLE(Image, coordinates)                                                                                        \
    kernel void sample_##Image(global uint4 *out, global const float4 *places, read_only Image image, sampler_t sampler)  \
    {                                                                                                                     \
        void (^sample)(size_t) = ^(size_t first) {                                                                        \
            out[first + ID] = as_uint4(read_imagef(image, sampler, places[ID].coordinates));                              \
        };                                                                                                                \
        sample(0);                                                                                                        \
        size_t count = get_global_size(0);                                                                                \
        if (ID == 0)                                                                                                      \
            enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(count), ^{                      \
                out[count + ID] = as_uint4(read_imagef(image, sampler, places[ID].coordinates));                          \
            });                                                                                                           \
    }

SAMPLE(image1d_t, x)
SAMPLE(image1d_array_t, xy)
SAMPLE(image2d_t, xy)
SAMPLE(image2d_array_t, xyzw)
SAMPLE(image3d_t, xyzw)

constant sampler_t bordered = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

// The functions for floats and integers differ only in their types, so one serves all formats.
kernel void read_row(global uint4 *out, read_only image2d_t image) { out[ID] = read_imageui(image, bordered, (int2)((int)ID - 1, 0)); }

kernel void write_row(global const uint4 *colours, write_only image2d_t image) { write_imageui(image, (int2)(ID, 0), colours[ID]); }

kernel void scribble(global const int4 *places, read_write image2d_array_t image)
{
    write_imageui(image, places[ID], read_imageui(image, places[ID]) + 1);
}

// The sum overflows and the conversion has no result, so the optimiser may take either layer for any number.
kernel void undefined_layers(global uint *out, global const int *large, read_write image2d_array_t image)
{
    write_imageui(image, (int4)(-1, 0, (int)1e30f, 0), 1);
    out[ID] = 1 + read_imageui(image, (int4)(0, 0, (large[ID] & INT_MAX) + 0x7f000000, 0)).x;
}

kernel void measure(global int *out, read_only image3d_t volume, write_only image1d_array_t lines)
{
    vstore4(get_image_dim(volume), 0, out);
    vstore4((int4)(get_image_width(lines), get_image_array_size(lines), get_image_channel_order(lines) == CLK_RG,
                   get_image_channel_data_type(volume) == CLK_UNSIGNED_INT8), 1, out);
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void halve(read_only image1d_buffer_t in, write_only image1d_t out) { write_imageh(out, ID, read_imageh(in, (int)ID) / 2); }
