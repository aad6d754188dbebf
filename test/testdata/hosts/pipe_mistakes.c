// A pipe call that cannot be met fails, takes nothing, and leaves the pipe usable from both ends.
#include "host.h"

// The kernel leaves the number of the first step that goes wrong. Its pipe has room for 3 packets.
static const char *source = "#define EXPECT(holds) if (step++, !(holds)) { *out = step; return; }\n" SOURCE(
    kernel void k(global int *out, read_only pipe int from, write_only pipe int to) {
        int step = 0, value = 7;
        EXPECT(read_pipe(from, &value) < 0 && value == 7)
        EXPECT(!is_valid_reserve_id(reserve_read_pipe(from, 1)))
        EXPECT(!is_valid_reserve_id(reserve_write_pipe(to, 4)))
        EXPECT(!is_valid_reserve_id(reserve_write_pipe(to, UINT_MAX)))
        EXPECT(!is_valid_reserve_id(sub_group_reserve_write_pipe(to, 4)))
        EXPECT(!is_valid_reserve_id(work_group_reserve_write_pipe(to, UINT_MAX)))
        EXPECT(write_pipe(to, CLK_NULL_RESERVE_ID, 0, &value) < 0)
        commit_write_pipe(to, CLK_NULL_RESERVE_ID);

        reserve_id_t reservation = reserve_write_pipe(to, 3);
        EXPECT(write_pipe(to, reservation, 3, &value) < 0 && write_pipe(to, reservation, UINT_MAX, &value) < 0)
        for (value = 0; value < 3; value++)
            write_pipe(to, reservation, value, &value);
        commit_write_pipe(to, reservation);
        EXPECT(write_pipe(to, &value) < 0 && get_pipe_num_packets(from) == 3)
        EXPECT(!is_valid_reserve_id(sub_group_reserve_read_pipe(from, 4)))

        EXPECT(read_pipe(from, &value) == 0 && value == 0)
        reservation = reserve_read_pipe(from, 2);
        EXPECT(read_pipe(from, reservation, 2, &value) < 0 && value == 0)
        EXPECT(read_pipe(from, reservation, 1, &value) == 0 && value == 2)
        commit_read_pipe(from, reservation);
        *out = get_pipe_num_packets(to) == 0 ? -1 : 0;
    });

static _Atomic int explained;

static void CL_CALLBACK note(const char *message, const void *details, size_t size, void *counter) {
    CHECK(details || size == 0);
    if (strstr(message, "of 4 bytes") && strstr(message, "of 12")) ++*(_Atomic int *)counter;
}

int main(void) {
    struct host h = open_host();
    h.context = MAKE(clCreateContext, NULL, 1, &h.device, note, &explained);
    h.queue = MAKE(clCreateCommandQueue, h.context, h.device, 0);

    cl_uint max_bytes = INFO(cl_uint, clGetDeviceInfo, h.device, CL_DEVICE_PIPE_MAX_PACKET_SIZE);
    REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, h.context, 0, 0, 1, NULL);
    REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, h.context, 0, 1, 0, NULL);
    REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, h.context, 0, max_bytes + 1, 1, NULL);
    REFUSED(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreatePipe, h.context, 0, max_bytes, 1u << 31, NULL);
    REFUSED(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreatePipe, h.context, 0, max_bytes, CL_UINT_MAX, NULL);

    cl_kernel kernel = MAKE(clCreateKernel, build(h, source, "-cl-std=CL2.0"), "k");
    cl_mem out = zeroed_ints(h, 1), wider = MAKE(clCreatePipe, h.context, 0, 12, 3, NULL);
    EQUAL(clSetKernelArg(kernel, 1, sizeof wider, &wider), CL_INVALID_ARG_VALUE);
    await(&explained, 1);

    cl_mem pipe = MAKE(clCreatePipe, h.context, 0, sizeof(int), 3, NULL);
    SET(kernel, 0, out);
    SET(kernel, 1, pipe);
    SET(kernel, 2, pipe);
    for (int round = 0; round < 3; round++) {
        OK(clEnqueueTask(h.queue, kernel, NO_EVENTS));
        EQUAL(read_int(h, out, 0), -1);
    }
}
