// The host reads and writes pipes while a kernel runs, by cl_intel_fpga_host_pipe.
#include <sched.h>

#include "host.h"

enum { PIPE_FULL = -1111, PIPE_EMPTY = -1112, ROOM = 8, COUNT = 1000 };

static const char *source = "#pragma OPENCL EXTENSION cl_intel_fpga_host_pipe : enable\n"
                            "#ifndef cl_intel_fpga_host_pipe\n#error no macro\n#endif\n" SOURCE(
    kernel void negate(__attribute__((intel_host_accessible, blocking)) read_only pipe int in,
                       write_only pipe int out __attribute__((intel_host_accessible)), int count) {
        for (int packet; count > 0; count--) {
            read_pipe(in, &packet);
            packet = -packet;
            while (write_pipe(out, &packet) != 0) {}
        }
    });

static cl_int (*read_pipe)(cl_mem, void *);
static cl_int (*write_pipe)(cl_mem, const void *);
static void *(*map_pipe)(cl_mem, cl_map_flags, size_t, size_t *, cl_int *);
static cl_int (*unmap_pipe)(cl_mem, void *, size_t, size_t *);

static struct host h;
static cl_kernel kernel;
static cl_mem in, out;

static void *find(const char *name) {
    void *address = clGetExtensionFunctionAddressForPlatform(h.platform, name);
    CHECK(address);
    return address;
}

static void start(int count) {
    SET(kernel, 2, count);
    OK(clEnqueueTask(h.queue, kernel, NO_EVENTS));
}

static int next_packet(void) {
    int packet;
    cl_int status;
    while ((status = read_pipe(out, &packet)) == PIPE_EMPTY) sched_yield();
    OK(status);
    return packet;
}

static void single_packets(void) {
    int written = 0, read = 0, packet;
    EQUAL(read_pipe(out, &packet), PIPE_EMPTY);
    for (; written < ROOM; written++) OK(write_pipe(in, &written));
    EQUAL(write_pipe(in, &written), PIPE_FULL);
    start(COUNT);
    for (; read < COUNT; read++) {
        while (written < COUNT && write_pipe(in, &written) == CL_SUCCESS) written++;
        EQUAL(next_packet(), -read);
    }
    OK(clFinish(h.queue));
    EQUAL(read_pipe(out, &packet), PIPE_EMPTY);
}

// Maps what it can, if anything, and returns the number of packets.
static int try_map(cl_mem pipe, int max_count, int **packets) {
    size_t bytes;
    cl_int status;
    *packets = map_pipe(pipe, 0, max_count * sizeof(int), &bytes, &status);
    EQUAL(status, *packets ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    CHECK(bytes % sizeof(int) == 0 && bytes <= ROOM * sizeof(int));
    return bytes / sizeof(int);
}

static void unmap(cl_mem pipe, int *packets, int count) {
    size_t bytes;
    OK(unmap_pipe(pipe, packets, count * sizeof(int), &bytes));
    EQUAL(bytes, count * sizeof(int));
}

static void maps(void) {
    start(COUNT);
    for (int written = 0, read = 0, *packets, count; read < COUNT; sched_yield()) {
        if (written < COUNT && (count = try_map(in, COUNT - written < 5 ? COUNT - written : 5, &packets))) {
            for (int i = 0; i < count; i++) packets[i] = written++;
            unmap(in, packets, count);
        }
        if ((count = try_map(out, 0, &packets))) {
            for (int i = 0; i < count; i++, read++) EQUAL(packets[i], -read);
            unmap(out, packets, count);
        }
    }
    OK(clFinish(h.queue));
}

static void maps_keep_their_order(void) {
    int *first, *second, last = 4;
    start(4);
    EQUAL(try_map(in, 2, &first), 2);
    EQUAL(try_map(in, 1, &second), 1);
    first[0] = 1, first[1] = 2, second[0] = 3;
    OK(write_pipe(in, &last));
    unmap(in, second, 1);
    unmap(in, first, 1);
    EQUAL(next_packet(), -1);
    EQUAL(unmap_pipe(in, first, 2 * sizeof(int), NULL), CL_INVALID_VALUE);
    unmap(in, first, 1);
    for (int i = 2; i <= 4; i++) EQUAL(next_packet(), -i);
    EQUAL(unmap_pipe(in, first, 0, NULL), CL_INVALID_VALUE);
}

static void unmapped_packets_outlive_the_handle(void) {
    int *packets, written = 0;
    for (; written < ROOM; written++) OK(write_pipe(in, &written));
    int count = try_map(in, 0, &packets);
    for (int i = 0; i < count; i++) packets[i] = written++;
    if (count > 0) unmap(in, packets, count);
    EQUAL(write_pipe(in, &written), PIPE_FULL);
    start(written);
    OK(clReleaseMemObject(in));
    for (int i = 0; i < written; i++) EQUAL(next_packet(), -i);
    OK(clFinish(h.queue));
}

static void mistakes(void) {
    int packet = 0;
    size_t bytes;
    cl_mem plain = MAKE(clCreatePipe, h.context, 0, sizeof(int), ROOM, NULL);
    EQUAL(read_pipe(plain, &packet), CL_INVALID_MEM_OBJECT);
    EQUAL(read_pipe(zeroed_ints(h, 1), &packet), CL_INVALID_MEM_OBJECT);
    EQUAL(read_pipe(in, &packet), CL_INVALID_MEM_OBJECT);
    EQUAL(write_pipe(out, &packet), CL_INVALID_MEM_OBJECT);
    EQUAL(write_pipe(in, NULL), CL_INVALID_VALUE);
    REFUSED(CL_INVALID_MEM_OBJECT, map_pipe, plain, 0, 0, &bytes);
    REFUSED(CL_INVALID_VALUE, map_pipe, in, 0, 0, NULL);
    REFUSED(CL_INVALID_VALUE, map_pipe, in, 0, 3, &bytes);
    EQUAL(clSetKernelArg(kernel, 0, sizeof out, &out), CL_INVALID_ARG_VALUE);
    cl_mem_flags others[] = {CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS, CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR};
    for (int i = 0; i < 4; i++) REFUSED(CL_INVALID_VALUE, clCreatePipe, h.context, CL_MEM_HOST_READ_ONLY | others[i], 4, 1, NULL);
    CHECK(!clGetExtensionFunctionAddressForPlatform(h.platform, "clReadPipe"));
}

static void only_the_cpu_has_it(void) {
    cl_device_id gpu;
    OK(clGetDeviceIDs(h.platform, CL_DEVICE_TYPE_GPU, 1, &gpu, NULL));
    CONTAINS(TEXT(clGetDeviceInfo, h.device, CL_DEVICE_EXTENSIONS), "cl_intel_fpga_host_pipe");
    CHECK(!strstr(TEXT(clGetDeviceInfo, gpu, CL_DEVICE_EXTENSIONS), "host_pipe"));
    CHECK(!strstr(TEXT(clGetPlatformInfo, h.platform, CL_PLATFORM_EXTENSIONS), "host_pipe"));
    REFUSED(CL_INVALID_VALUE, clCreatePipe, MAKE(clCreateContext, NULL, 1, &gpu, NULL, NULL), CL_MEM_HOST_READ_ONLY, 4, 1, NULL);
}

int main(void) {
    setenv("BROOD_CUDA_DRIVER", STANDIN, 1);
    h = open_host();
    read_pipe = find("clReadPipeIntelFPGA"), write_pipe = find("clWritePipeIntelFPGA");
    map_pipe = find("clMapHostPipeIntelFPGA"), unmap_pipe = find("clUnmapHostPipeIntelFPGA");
    kernel = MAKE(clCreateKernel, build(h, source, "-cl-std=CL2.0 -Werror"), "negate");
    in = MAKE(clCreatePipe, h.context, CL_MEM_HOST_WRITE_ONLY, sizeof(int), ROOM, NULL);
    out = MAKE(clCreatePipe, h.context, CL_MEM_HOST_READ_ONLY, sizeof(int), ROOM, NULL);
    EQUAL(INFO(cl_mem_flags, clGetMemObjectInfo, in, CL_MEM_FLAGS), CL_MEM_HOST_WRITE_ONLY);
    SET(kernel, 0, in);
    SET(kernel, 1, out);
    mistakes();
    single_packets();
    maps();
    maps_keep_their_order();
    unmapped_packets_outlive_the_handle();
    only_the_cpu_has_it();
}
