// Sixteen threads build, launch, launch children, use pipes and release, with right results and with
// flat memory, mappings, threads and descriptors. The argument is the length in seconds.
#include <pthread.h>
#include <time.h>

#include "../hosts/host.h"
#include "../hosts/process.h"

enum { THREADS = 16, ITEMS = 256, SAMPLES = 40 };

static const char *source = SOURCE(
    global int scale = SCALE;
    kernel void fill(global int *data, int seed) { data[get_global_id(0)] = seed + get_global_id(0) * scale; }
    kernel void parent(global int *data) {
        size_t first = get_global_id(0) * 16;
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(16), ^{ data[first + get_global_id(0)] += 1; });
    }
    kernel void send(global int *data, write_only pipe int link) { write_pipe(link, data + get_global_id(0)); }
    kernel void receive(global int *data, read_only pipe int link) {
        int packet;
        if (read_pipe(link, &packet) == 0) atomic_add(data + ITEMS, packet);
    });

static struct host common;
static _Atomic int running = 1, callbacks_due, fresh_scale = 100;
static _Atomic long rounds, builds;

static void CL_CALLBACK completed(cl_event event, cl_int status, void *unused) {
    CHECK(event && status == CL_COMPLETE && !unused);
    callbacks_due--;
}

static cl_program build_with(struct host h, int scale) {
    char options[64];
    snprintf(options, sizeof options, "-cl-std=CL2.0 -DITEMS=%d -DSCALE=%d", ITEMS, scale);
    builds++;
    return build(h, source, options);
}

// Each step waits for the event of the last, and replaces it with its own.
static void step(struct host h, cl_program program, const char *name, size_t items, cl_mem data, size_t size, void *second, cl_event *last) {
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    SET(kernel, 0, data);
    if (second) OK(clSetKernelArg(kernel, 1, size, second));
    cl_event before = *last;
    OK(clEnqueueNDRangeKernel(h.queue, kernel, 1, NULL, &items, NULL, 1, &before, last));
    OK(clReleaseEvent(before));
    OK(clReleaseKernel(kernel));
}

static void run_round(struct host h, cl_program program, int scale, int seed) {
    cl_mem data = zeroed_ints(h, ITEMS + 1 + (seed % 8 == 0 ? seed * 128 : 0));
    cl_mem link = MAKE(clCreatePipe, h.context, 0, sizeof(int), ITEMS, NULL);
    cl_event last;
    OK(clEnqueueMarkerWithWaitList(h.queue, 0, NULL, &last));
    step(h, program, "fill", ITEMS, data, sizeof seed, &seed, &last);
    step(h, program, "parent", ITEMS / 16, data, 0, NULL, &last);
    step(h, program, "send", ITEMS, data, sizeof link, &link, &last);
    step(h, program, "receive", ITEMS, data, sizeof link, &link, &last);
    OK(clReleaseMemObject(link));
    callbacks_due++;
    OK(clSetEventCallback(last, CL_COMPLETE, completed, NULL));
    int got[ITEMS + 1], sum = 0;
    OK(clEnqueueReadBuffer(h.queue, data, CL_TRUE, 0, sizeof got, got, 1, &last, NULL));
    OK(clReleaseEvent(last));
    OK(clReleaseMemObject(data));
    for (int i = 0; i < ITEMS; sum += got[i++]) EQUAL(got[i], seed + i * scale + 1);
    EQUAL(got[ITEMS], sum);
    rounds++;
}

// Half the threads share a context. The first builds what the cache has never seen.
static void *work(void *argument) {
    unsigned number = (size_t)argument, random = number;
    while (running) {
        struct host h = common;
        if (number % 2) h.context = MAKE(clCreateContext, NULL, 1, &h.device, NULL, NULL);
        h.queue = queue_with(h, rand_r(&random) % 4); // out of order, profiling, both or neither
        cl_command_queue children = queue_with(h, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT);
        int scale = number == 0 ? fresh_scale++ % 10000 : 1;
        cl_program program = build_with(h, scale);
        for (int i = rand_r(&random) % 50; i >= 0; i--) run_round(h, program, scale, rand_r(&random) % 1000);
        OK(clReleaseProgram(program));
        OK(clReleaseCommandQueue(children));
        OK(clReleaseCommandQueue(h.queue));
        if (number % 2) OK(clReleaseContext(h.context));
    }
    return NULL;
}

enum { MEMORY, MAPPINGS, THREAD_COUNT, DESCRIPTORS, MEASURES };

// The last quarter's mean is held against the second's. The slack is for garbage, for what is in use
// at the moment, and for the threads that Go starts as calls happen to block together.
static const struct {
    const char *name;
    long slack;
} measures[MEASURES] = {{"KiB of memory", 24 << 10}, {"mappings", 150}, {"threads", 16}, {"descriptors", 24}};

static void sample(long sums[MEASURES]) {
    sums[MEMORY] += own_status("VmRSS:");
    sums[MAPPINGS] += mappings_of("");
    sums[THREAD_COUNT] += own_status("Threads:");
    sums[DESCRIPTORS] += entries_in("/proc/self/fd");
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    double pause = atof(arguments[1]) / SAMPLES;
    common = open_host();
    queue_with(common, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT);
    run_round(common, build_with(common, 1), 1, 0);
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) OK(pthread_create(&threads[i], NULL, work, (void *)i));
    while (rounds < 2000) usleep(1000); // until all is warm

    long quarters[4][MEASURES] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        nanosleep(&(struct timespec){pause, (pause - (long)pause) * 1e9}, NULL);
        sample(quarters[i * 4 / SAMPLES]);
    }
    running = 0;
    for (int i = 0; i < THREADS; i++) OK(pthread_join(threads[i], NULL));
    await(&callbacks_due, 0);

    printf("%ld rounds, %ld builds; the mean of each quarter:\n", rounds, builds);
    for (int i = 0; i < MEASURES; i++) {
        long means[4];
        for (int j = 0; j < 4; j++) means[j] = quarters[j][i] / (SAMPLES / 4);
        printf("%ld %ld %ld %ld %s\n", means[0], means[1], means[2], means[3], measures[i].name);
        fflush(stdout);
        if (means[3] > means[1] + measures[i].slack) FAIL("from %ld to %ld %s", means[1], means[3], measures[i].name);
    }
}
