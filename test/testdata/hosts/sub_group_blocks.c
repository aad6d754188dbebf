// The block reads and writes of cl_intel_subgroups.
#include "host.h"

enum { ITEMS = 32, WIDTH = 70, HEIGHT = 3 };

static const char source[] = SOURCE(
    kernel void in_buffers(global uint *words, global int *size) {
        global uint *block = words + 4 * get_sub_group_id() * get_max_sub_group_size();
        intel_sub_group_block_write4(block, intel_sub_group_block_read4(block).yzwx);
        *size = get_max_sub_group_size();
    }
    kernel void in_images(read_only image2d_t from, write_only image2d_t to, global uint4 *seen) {
        int2 corner = (int2)(4 * get_sub_group_id() * get_max_sub_group_size() - 4, -1);
        uint4 words = seen[get_local_id(0)] = intel_sub_group_block_read4(from, corner);
        intel_sub_group_block_write4(to, corner + (int2)(0, 1), ~words.yzww);
    });

static void run(struct host h, cl_kernel kernel) { OK(clEnqueueNDRangeKernel(h.queue, kernel, 1, NULL, SIZES(ITEMS), SIZES(ITEMS), NO_EVENTS)); }

static void in_buffers(struct host h, cl_program program) {
    cl_uint words[4 * ITEMS];
    for (int i = 0; i < 4 * ITEMS; i++) words[i] = i;
    cl_mem buffer = MAKE(clCreateBuffer, h.context, CL_MEM_COPY_HOST_PTR, sizeof words, words), size = zeroed_ints(h, 1);
    cl_kernel kernel = MAKE(clCreateKernel, program, "in_buffers");
    SET(kernel, 0, buffer);
    SET(kernel, 1, size);
    run(h, kernel);
    for (int i = 0, row = read_int(h, size, 0); i < 4 * ITEMS; i++) EQUAL(read_int(h, buffer, i), i / row % 4 == 3 ? i - 3 * row : i + row);
}

static void in_images(struct host h, cl_program program) {
    cl_uchar pixels[HEIGHT][WIDTH], written[HEIGHT][WIDTH], seen[ITEMS][4][4];
    for (int i = 0; i < HEIGHT * WIDTH; i++) pixels[i / WIDTH][i % WIDTH] = i;
    cl_image_format format = {CL_RG, CL_UNORM_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH / 2, .image_height = HEIGHT};
    cl_mem from = MAKE(clCreateImage, h.context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    cl_mem to = MAKE(clCreateImage, h.context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels), out = zeroed_ints(h, 4 * ITEMS);
    cl_kernel kernel = MAKE(clCreateKernel, program, "in_images");
    SET(kernel, 0, from);
    SET(kernel, 1, to);
    SET(kernel, 2, out);
    run(h, kernel);
    OK(clEnqueueReadImage(h.queue, to, CL_TRUE, SIZES(0, 0, 0), SIZES(WIDTH / 2, HEIGHT, 1), 0, 0, written, NO_EVENTS));
    OK(clEnqueueReadBuffer(h.queue, out, CL_TRUE, 0, sizeof seen, seen, NO_EVENTS));
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) EQUAL(written[y][x], 255 - pixels[y][x]);
    EQUAL(seen[0][0][1], pixels[0][1]);
    EQUAL(seen[ITEMS - 1][3][1], pixels[HEIGHT - 1][WIDTH - 1]);
}

int main(void) {
    struct host h = open_host();
    cl_program program = build(h, source, NULL);
    in_buffers(h, program);
    in_images(h, program);
}
