// cl_khr_command_buffer. The calls are typed by their arguments, since headers differ in their revisions.
#include "host.h"

static cl_platform_id platform;
typedef void *buffer_t;
static void *find(const char *name) { return clGetExtensionFunctionAddressForPlatform(platform, name); }
#define NONE ((void *)0)
#define RECORD(name, types, buffer, ...) \
    ((cl_int(*)(buffer_t, void *, void *, UNWRAP types, cl_uint, const cl_uint *, cl_uint *, void *))find(name))(buffer, NONE, NONE, __VA_ARGS__, NONE)
#define UNWRAP(...) __VA_ARGS__
#define LAUNCH(buffer, kernel, ...) \
    RECORD("clCommandNDRangeKernelKHR", (cl_kernel, cl_uint, size_t *, size_t *, size_t *), buffer, kernel, 1, NULL, SIZES(1), NULL, __VA_ARGS__)
#define FILL(buffer, ...) RECORD("clCommandFillBufferKHR", (cl_mem, void *, size_t, size_t, size_t), buffer, __VA_ARGS__)
#define COPY(buffer, ...) RECORD("clCommandCopyBufferKHR", (cl_mem, cl_mem, size_t, size_t, size_t), buffer, __VA_ARGS__)
#define COPY_SVM(buffer, ...) RECORD("clCommandSVMMemcpyKHR", (void *, void *, size_t), buffer, __VA_ARGS__)
enum { INVALID_BUFFER = -1138, INVALID_SYNC_POINTS = -1139, STATE = 0x1297, COMMAND_TYPE = 0x12A8 };

static buffer_t create(cl_command_queue queue) {
    return MAKE(((buffer_t(*)(cl_uint, cl_command_queue *, void *, cl_int *))find("clCreateCommandBufferKHR")), 1, &queue, NULL);
}
static cl_int finalize(buffer_t buffer) { return ((cl_int(*)(buffer_t))find("clFinalizeCommandBufferKHR"))(buffer); }
static cl_int release(buffer_t buffer) { return ((cl_int(*)(buffer_t))find("clReleaseCommandBufferKHR"))(buffer); }
static cl_int enqueue(buffer_t buffer, cl_command_queue queue, cl_event gate, cl_event *event) {
    cl_int (*call)(cl_uint, cl_command_queue *, buffer_t, cl_uint, cl_event *, cl_event *) = find("clEnqueueCommandBufferKHR");
    return call(queue != NULL, queue ? &queue : NULL, buffer, gate != NULL, gate ? &gate : NULL, event);
}
static cl_uint state_of(buffer_t buffer) {
    return INFO(cl_uint, ((cl_int(*)(buffer_t, cl_uint, size_t, void *, size_t *))find("clGetCommandBufferInfoKHR")), buffer, STATE);
}

static void CL_CALLBACK note_end(cl_mem memory, void *has_ended) { *(_Atomic int *)has_ended = memory != NULL; }

static void outlives_its_objects(struct host h) {
    cl_command_queue queue = queue_with(h, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_kernel add = MAKE(clCreateKernel, build(h, "kernel void k(global int *p, global int *q, int n) { *p += *q * n; }", NULL), "k");
    cl_mem sum = zeroed_ints(h, 2), factor = zeroed_ints(h, 1);
    static _Atomic int has_ended;
    OK(clSetMemObjectDestructorCallback(factor, note_end, &has_ended));
    buffer_t buffer = create(queue);
    int n = 10, pattern = 3, from = 1, to = 0;
    cl_uint filled, added;
    SET(add, 0, sum), SET(add, 1, factor), SET(add, 2, n);
    OK(FILL(buffer, factor, &pattern, sizeof pattern, 0, sizeof pattern, 0, NULL, &filled));
    OK(LAUNCH(buffer, add, 1, &filled, &added));
    OK(COPY(buffer, sum, sum, 0, sizeof n, sizeof n, 1, &added, NULL));
    OK(COPY_SVM(buffer, &to, &from, sizeof to, 0, NULL, NULL));
    n = pattern = 0, from = 5;
    SET(add, 2, n);
    OK(finalize(buffer));
    OK(clReleaseKernel(add)), OK(clReleaseMemObject(factor)), OK(clReleaseCommandQueue(queue));
    EQUAL(read_int(h, sum, 1), 0);

    cl_event gate = MAKE(clCreateUserEvent, h.context), first;
    OK(enqueue(buffer, NULL, gate, &first));
    OK(enqueue(buffer, h.queue, first, NULL));
    OK(release(buffer));
    EQUAL(release(buffer), INVALID_BUFFER);
    CHECK(!has_ended && status_of(first) > CL_COMPLETE);
    EQUAL(INFO(cl_command_type, clGetEventInfo, first, CL_EVENT_COMMAND_TYPE), COMMAND_TYPE);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(read_int(h, sum, 1) == 60 && to == 5);
    await(&has_ended, 1);
}

static void streams_through_a_pipe(struct host h) {
    cl_program program = build(h, SOURCE(
        kernel void take(read_only pipe int p, global int *sum) { for (int i = 0, x; i < 100; i++, *sum += x) while (read_pipe(p, &x)) {} }
        kernel void give(write_only pipe int p) { for (int i = 0; i < 100; i++) while (write_pipe(p, &i)) {} }), "-cl-std=CL2.0");
    cl_kernel take = MAKE(clCreateKernel, program, "take"), give = MAKE(clCreateKernel, program, "give");
    cl_mem sum = zeroed_ints(h, 1), pipe = MAKE(clCreatePipe, h.context, 0, sizeof(int), 2, NULL);
    SET(take, 0, pipe), SET(take, 1, sum), SET(give, 0, pipe);
    cl_command_queue queue = queue_with(h, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    buffer_t buffer = create(queue);
    OK(LAUNCH(buffer, take, 0, NULL, NULL)), OK(LAUNCH(buffer, give, 0, NULL, NULL)), OK(finalize(buffer));
    for (int round = 1; round < 4; round++) {
        OK(enqueue(buffer, NULL, NULL, NULL)), OK(clFinish(queue));
        EQUAL(read_int(h, sum, 0), round * 4950);
    }
}

static void refusals(struct host h) {
    buffer_t buffer = create(h.queue);
    cl_mem memory = zeroed_ints(h, 4);
    EQUAL(COPY(buffer, memory, memory, 0, 4, 8, 0, NULL, NULL), CL_MEM_COPY_OVERLAP);
    EQUAL(COPY(buffer, memory, memory, 0, 8, 8, 1, &(cl_uint){1}, NULL), INVALID_SYNC_POINTS);
    EQUAL(enqueue(buffer, NULL, NULL, NULL), CL_INVALID_OPERATION);
    for (int i = 0; i < 262144; i++) OK(COPY(buffer, memory, memory, 0, 8, 8, 0, NULL, NULL));
    EQUAL(COPY(buffer, memory, memory, 0, 8, 8, 0, NULL, NULL), CL_OUT_OF_RESOURCES);
    EQUAL(state_of(buffer), 0);
    OK(finalize(buffer));
    EQUAL(state_of(buffer), 1);
    EQUAL(finalize(buffer), CL_INVALID_OPERATION);
    EQUAL(COPY(buffer, memory, memory, 0, 8, 8, 0, NULL, NULL), CL_INVALID_OPERATION);
    EQUAL(enqueue(buffer, open_host().queue, NULL, NULL), CL_INVALID_CONTEXT);
    OK(enqueue(buffer, NULL, NULL, NULL)), OK(clFinish(h.queue));
}

int main(void) {
    struct host h = open_host();
    platform = h.platform;
    CONTAINS(TEXT(clGetDeviceInfo, h.device, CL_DEVICE_EXTENSIONS), "cl_khr_command_buffer");
    outlives_its_objects(h);
    streams_through_a_pipe(h);
    refusals(h);
}
