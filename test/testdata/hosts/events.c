// Events order commands, report failure and time, and call back.
#include "host.h"

static struct host h;
static _Atomic int callbacks;

// A callback may call the API, even after the host has released the event.
static void CL_CALLBACK expect_status(cl_event event, cl_int status, void *want) {
    if ((long)want < 0) CHECK(status < 0);
    else EQUAL(status, (long)want);
    CHECK(status_of(event) <= status);
    callbacks++;
}

static void out_of_order(void) {
    cl_command_queue queue = MAKE(clCreateCommandQueue, h.context, h.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = MAKE(clCreateUserEvent, h.context), held, unheld, behind_barrier;
    cl_mem buffer = zeroed_ints(h, 2);
    int one = 1, got;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, &one, 1, &gate, &held));
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 4, 4, &one, 0, NULL, &unheld));
    OK(clEnqueueBarrier(queue));
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, &got, 0, NULL, &behind_barrier));
    OK(clWaitForEvents(1, &unheld));
    CHECK(status_of(held) > CL_RUNNING && status_of(behind_barrier) > CL_RUNNING);
    EQUAL(status_of(gate), CL_SUBMITTED);
    EQUAL(INFO(cl_command_type, clGetEventInfo, held, CL_EVENT_COMMAND_TYPE), CL_COMMAND_WRITE_BUFFER);

    callbacks = 0;
    for (long status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        OK(clSetEventCallback(held, status, expect_status, (void *)status));
    OK(clReleaseEvent(held));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    EQUAL(got, 1);
    OK(clSetEventCallback(unheld, CL_COMPLETE, expect_status, (void *)CL_COMPLETE));
    await(&callbacks, 4);
}

static void failure_spreads(void) {
    cl_command_queue queue = MAKE(clCreateCommandQueue, h.context, h.device, 0);
    cl_event gate = MAKE(clCreateUserEvent, h.context), cancelled;
    cl_mem buffer = zeroed_ints(h, 1);
    int one = 1;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, &one, 1, &gate, &cancelled));
    callbacks = 0;
    OK(clSetEventCallback(cancelled, CL_COMPLETE, expect_status, (void *)-1));
    OK(clSetUserEventStatus(gate, -77));
    EQUAL(clWaitForEvents(1, &cancelled), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(status_of(gate), -77);
    CHECK(status_of(cancelled) < 0);
    EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &one, 1, &gate, NULL), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(read_int(h, buffer, 0), 0);
    await(&callbacks, 1);
}

static void profiling(void) {
    cl_command_queue queue = MAKE(clCreateCommandQueue, h.context, h.device, CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = MAKE(clCreateKernel, build(h, "kernel void k() {}", NULL), "k");
    cl_ulong earlier, host_time, end;
    cl_event event;
    OK(clGetDeviceAndHostTimer(h.device, &earlier, &host_time));
    OK(clEnqueueTask(queue, kernel, 0, NULL, &event));
    OK(clWaitForEvents(1, &event));
    OK(clGetHostTimer(h.device, &end));
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; name++) {
        cl_ulong time = INFO(cl_ulong, clGetEventProfilingInfo, event, name);
        CHECK(earlier <= time && time <= end);
        earlier = time;
    }
}

int main(void) {
    h = open_host();
    out_of_order();
    failure_spreads();
    profiling();
}
