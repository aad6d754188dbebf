// Memory that the host cannot have is refused, and all works again once it has released some.
#include "host.h"
#include "process.h"

static bool is_refusal(cl_int status) { return status == CL_OUT_OF_HOST_MEMORY || status == CL_MEM_OBJECT_ALLOCATION_FAILURE; }

int main(void) {
    struct host h = open_host();
    const char *source = "kernel void k(global int *out) { *out = 7; }";
    cl_program program = build(h, source, NULL);
    EQUAL(result_of(h, program), 7);
    size_t large = 60 << 20;
    const char *text = memset(calloc(large + 1, 1), ' ', large);
    cl_event gate = MAKE(clCreateUserEvent, h.context);
    allow_only(600 << 20);

    static cl_mem buffers[100000];
    size_t count = 0;
    cl_int status;
    for (size_t size = 256 << 20; size >= 1 << 16; size /= 4) {
        while ((buffers[count] = clCreateBuffer(h.context, 0, size, NULL, &status))) count++;
        CHECK(is_refusal(status));
    }
    CHECK(!clCreatePipe(h.context, 0, 4, 1 << 24, NULL, &status) && is_refusal(status));
    CHECK(!clSVMAlloc(h.context, 0, large, 0));
    REFUSED(CL_OUT_OF_HOST_MEMORY, clCreateProgramWithSource, h.context, 1, &text, NULL);
    REFUSED(CL_OUT_OF_HOST_MEMORY, clCreateProgramWithBinary, h.context, 1, &h.device, &large, (const unsigned char **)&text, NULL);
    cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    REFUSED(CL_OUT_OF_HOST_MEMORY, clCreateCommandQueueWithProperties, h.context, h.device, on_device);
    while ((status = clEnqueueMarkerWithWaitList(h.queue, 1, &gate, NULL)) == CL_SUCCESS) continue;
    EQUAL(status, CL_OUT_OF_HOST_MEMORY);
    while (clCreateUserEvent(h.context, &status)) continue;
    EQUAL(status, CL_OUT_OF_HOST_MEMORY);

    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (count > 0) OK(clReleaseMemObject(buffers[--count]));
    EQUAL(result_of(h, program), 7);
}
