// Transfers, maps and sub-buffers move the right bytes.
#include "host.h"

static struct host h;

static void rectangles(void) {
    char text[] = "abcdefghijklmnop", got[] = "................";
    cl_mem square = MAKE(clCreateBuffer, h.context, CL_MEM_COPY_HOST_PTR, 16, text);
    size_t *zero = SIZES(0, 0, 0), *region = SIZES(2, 2, 1);
    OK(clEnqueueReadBufferRect(h.queue, square, CL_TRUE, SIZES(1, 1, 0), SIZES(1, 0, 0), region, 4, 0, 8, 0, got, NO_EVENTS));
    CONTAINS(got, ".fg......jk.....");
    OK(clEnqueueWriteBufferRect(h.queue, square, CL_FALSE, zero, zero, SIZES(2, 1, 2), 4, 8, 0, 0, "1234", NO_EVENTS));
    // The two sides interleave without sharing a byte.
    OK(clEnqueueCopyBufferRect(h.queue, square, square, zero, SIZES(2, 0, 0), region, 4, 0, 4, 0, NO_EVENTS));
    OK(clEnqueueReadBuffer(h.queue, square, CL_TRUE, 0, 16, got, NO_EVENTS));
    CONTAINS(got, "1212efef34klmnop");
}

static void sub_buffers(void) {
    size_t origin = INFO(cl_uint, clGetDeviceInfo, h.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    cl_mem whole = zeroed_ints(h, origin);
    cl_mem part = MAKE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, SIZES(origin, 8));
    EQUAL(INFO(cl_mem, clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT), whole);
    EQUAL(INFO(size_t, clGetMemObjectInfo, part, CL_MEM_OFFSET), origin);

    // The pattern may change as soon as the call returns.
    cl_event gate = MAKE(clCreateUserEvent, h.context);
    int pattern = 9;
    OK(clEnqueueFillBuffer(h.queue, part, &pattern, sizeof pattern, 0, 8, 1, &gate, NULL));
    pattern = 1;
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clEnqueueCopyBuffer(h.queue, part, whole, 4, 0, 4, NO_EVENTS));
    OK(clEnqueueMigrateMemObjects(h.queue, 1, &whole, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
    EQUAL(read_int(h, whole, 0), 9);
    EQUAL(read_int(h, whole, origin / 4 + 1), 9);
    EQUAL(read_int(h, whole, origin / 4 + 2), 0);
}

static void maps(void) {
    _Alignas(4096) int memory[8] = {0};
    // Host memory need not have the device's alignment.
    for (int *start = memory; start < memory + 2; start++) {
        cl_mem buffer = MAKE(clCreateBuffer, h.context, CL_MEM_USE_HOST_PTR, 16, start);
        EQUAL(INFO(void *, clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR), start);
        int *mapped = MAKE(clEnqueueMapBuffer, h.queue, buffer, CL_TRUE, CL_MAP_WRITE, 4, 4, NO_EVENTS);
        EQUAL(mapped, start + 1);
        EQUAL(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
        *mapped = 6;
        OK(clEnqueueUnmapMemObject(h.queue, buffer, mapped, NO_EVENTS));
        EQUAL(read_int(h, buffer, 1), 6);
        EQUAL(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0);
    }
}

int main(void) {
    h = open_host();
    rectangles();
    sub_buffers();
    maps();
}
