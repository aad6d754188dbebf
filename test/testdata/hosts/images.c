// Images and samplers as the API has them: their queries, their views of other objects, and what is refused.
#include "host.h"

static struct host h;
static char *message;
static cl_image_format rgba8 = {CL_RGBA, CL_UNORM_INT8};

#define PLANE(width, height, ...) (&(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height, __VA_ARGS__})
#define REFUSED_WITH(code, words, ...) (message = "", REFUSED(code, clCreateImage, h.context, __VA_ARGS__), CONTAINS(message, words))

static void bad_images(void) {
    char host[256];
    REFUSED_WITH(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "missing", 0, NULL, PLANE(4, 4), NULL);
    REFUSED_WITH(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "is no format", 0, &(cl_image_format){CL_R, CL_UNORM_SHORT_565}, PLANE(4, 4), NULL);
    REFUSED_WITH(CL_IMAGE_FORMAT_NOT_SUPPORTED, "srgba-float", 0, &(cl_image_format){CL_sRGBA, CL_FLOAT}, PLANE(4, 4), NULL);
    REFUSED_WITH(CL_INVALID_IMAGE_DESCRIPTOR, "missing", 0, &rgba8, NULL, NULL);
    REFUSED_WITH(CL_INVALID_IMAGE_DESCRIPTOR, "num_mip_levels", 0, &rgba8, PLANE(4, 4, .num_mip_levels = 2), NULL);
    REFUSED_WITH(CL_INVALID_IMAGE_SIZE, "32768 by 32768 pixels, not 32769 by 4", 0, &rgba8, PLANE(32769, 4), NULL);
    REFUSED_WITH(CL_INVALID_IMAGE_SIZE, "not 4 by 0", 0, &rgba8, PLANE(4, 0), NULL);
    REFUSED_WITH(CL_INVALID_IMAGE_DESCRIPTOR, "row pitch of 12", CL_MEM_USE_HOST_PTR, &rgba8, PLANE(4, 4, .image_row_pitch = 12), host);
    REFUSED_WITH(CL_INVALID_IMAGE_DESCRIPTOR, "row pitch of 18", CL_MEM_USE_HOST_PTR, &rgba8, PLANE(4, 4, .image_row_pitch = 18), host);
    REFUSED_WITH(CL_INVALID_IMAGE_DESCRIPTOR, "without a host pointer", 0, &rgba8, PLANE(4, 4, .image_row_pitch = 16), NULL);
    REFUSED_WITH(CL_MEM_OBJECT_ALLOCATION_FAILURE, "limit", CL_MEM_USE_HOST_PTR, &rgba8, PLANE(4, 4, .image_row_pitch = 1ul << 40), host);
    cl_image_desc lines = {CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 2, .image_array_size = 2, .image_row_pitch = 16, .image_slice_pitch = 24};
    REFUSED_WITH(CL_INVALID_IMAGE_DESCRIPTOR, "multiple of the row pitch of 16", CL_MEM_USE_HOST_PTR, &rgba8, &lines, host);
    REFUSED_WITH(CL_INVALID_HOST_PTR, "host pointer", 0, &rgba8, PLANE(4, 4), host);
    REFUSED_WITH(CL_INVALID_IMAGE_SIZE, "its buffer has 60", 0, &rgba8, PLANE(4, 4, .buffer = zeroed_ints(h, 15)), NULL);
    REFUSED(CL_INVALID_IMAGE_SIZE, clCreateImage2D, h.context, CL_MEM_USE_HOST_PTR, &rgba8, 4, 4, 12, host);
    REFUSED(CL_INVALID_VALUE, clCreateSampler, h.context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR);
}

static void bad_commands(void) {
    char host[256];
    cl_mem image = MAKE(clCreateImage, h.context, 0, &rgba8, PLANE(4, 4), NULL);
    cl_mem grey = MAKE(clCreateImage, h.context, 0, &(cl_image_format){CL_R, CL_FLOAT}, PLANE(4, 4), NULL);
    size_t *corner = SIZES(0, 0, 0), *square = SIZES(2, 2, 1);
    EQUAL(clEnqueueReadImage(h.queue, image, CL_TRUE, SIZES(3, 0, 0), square, 0, 0, host, NO_EVENTS), CL_INVALID_VALUE);
    CONTAINS(message, "outside an image of [4 4 1]");
    EQUAL(clEnqueueReadImage(h.queue, image, CL_TRUE, SIZES(-1, 0, 0), square, 0, 0, host, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueWriteImage(h.queue, image, CL_TRUE, corner, square, 7, 0, host, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueWriteImage(h.queue, image, CL_TRUE, corner, square, -8, 0, host, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBuffer(h.queue, image, CL_TRUE, 0, 4, host, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    EQUAL(clEnqueueCopyImage(h.queue, image, grey, corner, corner, square, NO_EVENTS), CL_IMAGE_FORMAT_MISMATCH);
    EQUAL(clEnqueueCopyImage(h.queue, image, image, corner, SIZES(1, 1, 0), square, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    OK(clEnqueueCopyImage(h.queue, image, image, corner, SIZES(2, 1, 0), square, NO_EVENTS));

    // Windows side by side share no pixel, though their rows alternate.
    size_t pitch;
    char *left = MAKE(clEnqueueMapImage, h.queue, image, CL_TRUE, CL_MAP_WRITE, corner, square, &pitch, NULL, NO_EVENTS);
    char *right = MAKE(clEnqueueMapImage, h.queue, image, CL_TRUE, CL_MAP_WRITE, SIZES(2, 0, 0), square, &pitch, NULL, NO_EVENTS);
    EQUAL(right - left, 8);
    REFUSED(CL_INVALID_OPERATION, clEnqueueMapImage, h.queue, image, CL_TRUE, CL_MAP_WRITE, SIZES(0, 1, 0), square, &pitch, NULL, NO_EVENTS);
    OK(clEnqueueUnmapMemObject(h.queue, image, left, NO_EVENTS));
    MAKE(clEnqueueMapImage, h.queue, image, CL_TRUE, CL_MAP_WRITE, SIZES(0, 1, 0), square, &pitch, NULL, NO_EVENTS);
    EQUAL(INFO(cl_uint, clGetMemObjectInfo, image, CL_MEM_MAP_COUNT), 2);
}

static void layers_of_the_hosts_memory(void) {
    cl_uint host[3][8] = {[2][1] = 42}, pixel;
    cl_image_desc lines = {CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 2, .image_array_size = 3, .image_row_pitch = 16, .image_slice_pitch = 32};
    cl_mem image = MAKE(clCreateImage, h.context, CL_MEM_USE_HOST_PTR, &rgba8, &lines, host);
    EQUAL(INFO(size_t, clGetImageInfo, image, CL_IMAGE_HEIGHT), 0);
    EQUAL(INFO(size_t, clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE), 3);
    EQUAL(INFO(size_t, clGetImageInfo, image, CL_IMAGE_ROW_PITCH), 16);
    EQUAL(INFO(size_t, clGetImageInfo, image, CL_IMAGE_SLICE_PITCH), 32);
    OK(clEnqueueReadImage(h.queue, image, CL_TRUE, SIZES(1, 2, 0), SIZES(1, 1, 1), 0, 0, &pixel, NO_EVENTS));
    EQUAL(pixel, 42);
}

// A view keeps what it is made of alive, and a binary keeps a kernel's images and samplers.
static void views_in_a_kernel(void) {
    cl_program program = from_binary_of(h, build(h, SOURCE(kernel void k(global int *out, read_only image2d_t in, sampler_t s) {
        *out = 1000 * read_imagef(in, s, (float2)(1.0f, 0.5f)).x;
    }), NULL));
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    cl_mem out = zeroed_ints(h, 1), buffer = MAKE(clCreateBuffer, h.context, CL_MEM_COPY_HOST_PTR, 8, (cl_uint[]){0, 128});
    cl_mem linear = MAKE(clCreateImage, h.context, 0, &rgba8, PLANE(2, 1, .buffer = buffer), NULL);
    cl_mem curved = MAKE(clCreateImage, h.context, 0, &(cl_image_format){CL_sRGBA, CL_UNORM_INT8}, PLANE(2, 1, .buffer = linear), NULL);
    cl_mem target = MAKE(clCreateImage, h.context, CL_MEM_WRITE_ONLY, &rgba8, PLANE(2, 1), NULL);
    cl_sampler sampler = MAKE(clCreateSampler, h.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR);
    EQUAL(clSetKernelArg(kernel, 1, sizeof buffer, &buffer), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(kernel, 1, sizeof target, &target), CL_INVALID_ARG_VALUE);
    cl_image_desc row = {CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 32769, .buffer = zeroed_ints(h, 32769)};
    EQUAL(clSetKernelArg(kernel, 1, sizeof(cl_mem), &(cl_mem){MAKE(clCreateImage, h.context, 0, &rgba8, &row, NULL)}), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(kernel, 2, sizeof buffer, &buffer), CL_INVALID_SAMPLER);
    EQUAL(clSetKernelArg(kernel, 1, sizeof target, NULL), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(kernel, 2, sizeof sampler, NULL), CL_INVALID_SAMPLER);
    SET(kernel, 0, out);
    SET(kernel, 2, sampler);
    OK(clReleaseMemObject(buffer));
    SET(kernel, 1, linear);
    OK(clEnqueueTask(h.queue, kernel, NO_EVENTS));
    EQUAL(read_int(h, out, 0), 250);
    OK(clReleaseMemObject(linear));
    SET(kernel, 1, curved);
    OK(clEnqueueTask(h.queue, kernel, NO_EVENTS));
    EQUAL(read_int(h, out, 0), 107);
}

int main(void) {
    h = open_listening_host(&message);
    bad_images();
    bad_commands();
    layers_of_the_hosts_memory();
    views_in_a_kernel();
}
