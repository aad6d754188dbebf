// A launch's children print, use the queue that is the default then, and delay its completion.
#include "host.h"

static const char *source = SOURCE(
    void count(global int *out, int left) {
        ++*out;
        if (left > 0) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ count(out, left - 1); });
        else printf("the last of %d\n", *out);
    }
    kernel void k(global int *out, queue_t expected) { if (get_default_queue() == expected) count(out, 9999); });

int main(void) {
    struct host h = open_host();
    cl_bitfield on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    queue_with(h, on_device | CL_QUEUE_ON_DEVICE_DEFAULT);
    cl_command_queue replacement = queue_with(h, on_device);
    OK(clSetDefaultDeviceCommandQueue(h.context, h.device, replacement));

    cl_kernel kernel = MAKE(clCreateKernel, build(h, source, "-cl-std=CL2.0"), "k");
    cl_mem out = zeroed_ints(h, 1);
    SET(kernel, 0, out);
    SET(kernel, 1, replacement);
    cl_event event;
    OK(clEnqueueTask(queue_with(h, CL_QUEUE_PROFILING_ENABLE), kernel, 0, NULL, &event));
    OK(clWaitForEvents(1, &event));
    EQUAL(read_int(h, out, 0), 10000);
    CHECK(INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END) <
          INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_COMPLETE));
}
