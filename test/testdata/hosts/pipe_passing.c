// Pipes, blocking or not, pass through functions, links, blocks and children.
#include "host.h"

#define COUNT 1000

static const char *library_source = SOURCE(
    __attribute__((noinline)) int put(write_only pipe int to, int value) { return write_pipe(to, &value); }
    int take(read_only pipe int from) { int value; return read_pipe(from, &value) == 0 ? value : -1; });

// No kernel has a loop that retries.
static const char *kernel_source = SOURCE(
    int put(write_only pipe int to, int value);
    int take(read_only pipe int from);
    kernel void produce(write_only pipe int __attribute__((blocking)) to) { put(to, get_global_id(0)); }
    kernel void relay(read_only pipe int __attribute__((blocking)) from, write_only pipe int __attribute__((blocking)) to) {
        int (^next)(void) = ^{ return take(from); };
        for (int i = 0; i < 10; i++)
            put(to, next());
    }
    kernel void consume(read_only pipe int __attribute__((blocking)) from, global int *out, int count) {
        out[1] = get_pipe_max_packets(from);
        enqueue_kernel(get_default_queue(), 0, ndrange_1D(count), ^{ atomic_add(out, take(from)); });
    }
    kernel void poll(read_only pipe int from, global int *out) { out[2] = take(from); });

static struct host h;

static cl_program compile(const char *source) {
    cl_program program = new_program(h, source);
    if (clCompileProgram(program, 0, NULL, "-cl-std=CL2.0", 0, NULL, NULL, NULL, NULL)) FAIL("%s", build_log(h, program));
    return program;
}

static void start(cl_kernel kernel, cl_mem first, cl_mem second, size_t items, cl_command_queue queue) {
    SET(kernel, 0, first);
    if (second) SET(kernel, 1, second);
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, NO_EVENTS));
    OK(clFlush(queue));
}

int main(void) {
    h = open_host();
    queue_with(h, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_program object = compile(library_source);
    cl_program parts[] = {compile(kernel_source), MAKE(clLinkProgram, h.context, 0, NULL, "-create-library", 1, &object, NULL, NULL)};
    cl_program program = MAKE(clLinkProgram, h.context, 0, NULL, NULL, 2, parts, NULL, NULL);

    cl_mem first = MAKE(clCreatePipe, h.context, 0, sizeof(int), 3, NULL), second = MAKE(clCreatePipe, h.context, 0, sizeof(int), 5, NULL);
    cl_mem out = zeroed_ints(h, 3);
    cl_kernel consume = MAKE(clCreateKernel, program, "consume");
    SET(consume, 2, (int){COUNT});
    start(consume, second, out, 1, h.queue);
    start(MAKE(clCreateKernel, program, "relay"), first, second, COUNT / 10, queue_with(h, 0));
    start(MAKE(clCreateKernel, program, "produce"), first, NULL, COUNT, queue_with(h, 0));
    start(MAKE(clCreateKernel, program, "poll"), second, out, 1, h.queue);
    EQUAL(read_int(h, out, 0), COUNT * (COUNT - 1) / 2);
    EQUAL(read_int(h, out, 1), 5);
    EQUAL(read_int(h, out, 2), -1);
}
