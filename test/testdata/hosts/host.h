// What every test host shares. A host that finds a fault says where and exits with 1.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The stand-in for NVIDIA's driver, which is built for the host's processor.
#ifndef STANDIN
#define STANDIN "../../build/standin/libcuda.so.1"
#endif

// An emulator may fail to start a thread in the child of a process that had threads.
#ifndef FORKS_WITH_THREADS
#define FORKS_WITH_THREADS true
#endif

#define FAIL(format, ...) (fprintf(stderr, "%s:%d: " format "\n", __FILE__, __LINE__, __VA_ARGS__), _exit(1))
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))
#define EQUAL(got, want) ({ \
    long long got_ = (long long)(got), want_ = (long long)(want); \
    if (got_ != want_) FAIL("%s is %lld, not %s (%lld)", #got, got_, #want, want_); })
#define CONTAINS(text, part) ({ const char *text_ = (text); if (!strstr(text_, part)) FAIL("no '%s' in: %s", part, text_); })
#define OK(call) EQUAL(call, CL_SUCCESS)

// These two add the errcode_ret argument.
#define MAKE(function, ...) ({ \
    cl_int status_ = 1; \
    __auto_type made_ = function(__VA_ARGS__, &status_); \
    if (status_ != CL_SUCCESS || !made_) FAIL("%s gives %d", #function, status_); \
    made_; })
#define REFUSED(code, function, ...) ({ \
    cl_int status_ = 1; \
    if (function(__VA_ARGS__, &status_) || status_ != (code)) FAIL("%s gives %d, not %s", #function, status_, #code); })

// These two add the arguments that receive the answer of a query.
#define INFO(type, function, ...) ({ \
    type value_; size_t size_; \
    OK(function(__VA_ARGS__, sizeof value_, &value_, &size_)); \
    EQUAL(size_, sizeof value_); \
    value_; })
#define TEXT(function, ...) ({ \
    size_t size_; \
    OK(function(__VA_ARGS__, 0, NULL, &size_)); \
    char *string_ = malloc(size_); \
    OK(function(__VA_ARGS__, size_, string_, NULL)); \
    EQUAL(strlen(string_) + 1, size_); \
    string_; })

#define SOURCE(...) #__VA_ARGS__
#define SET(kernel, index, value) OK(clSetKernelArg(kernel, index, sizeof(value), &(value)))
#define SIZES(...) ((size_t[]){__VA_ARGS__})
#define NO_EVENTS 0, NULL, NULL

#ifndef DEVICE_TYPE
#define DEVICE_TYPE CL_DEVICE_TYPE_CPU
#endif

struct host {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

static inline struct host open_host_with(void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data) {
    struct host h;
    OK(clGetPlatformIDs(1, &h.platform, NULL));
    OK(clGetDeviceIDs(h.platform, DEVICE_TYPE, 1, &h.device, NULL));
    h.context = MAKE(clCreateContext, NULL, 1, &h.device, notify, data);
    h.queue = MAKE(clCreateCommandQueueWithProperties, h.context, h.device, NULL);
    return h;
}

static inline struct host open_host(void) { return open_host_with(NULL, NULL); }

static inline cl_command_queue queue_with(struct host h, cl_bitfield flags) {
    return MAKE(clCreateCommandQueueWithProperties, h.context, h.device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, flags, 0});
}

static inline cl_program new_program(struct host h, const char *source) {
    return MAKE(clCreateProgramWithSource, h.context, 1, &source, NULL);
}

static inline char *build_log(struct host h, cl_program program) {
    return TEXT(clGetProgramBuildInfo, program, h.device, CL_PROGRAM_BUILD_LOG);
}

static inline cl_program build(struct host h, const char *source, const char *options) {
    cl_program program = new_program(h, source);
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status != CL_SUCCESS) FAIL("the build gives %d: %s", status, build_log(h, program));
    return program;
}

static inline cl_program compile_object(struct host h, const char *source, const char *options) {
    cl_program program = new_program(h, source);
    if (clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL)) FAIL("%s", build_log(h, program));
    return program;
}

static inline cl_program from_binary_of(struct host h, cl_program program) {
    size_t size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    unsigned char *binary = malloc(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    return MAKE(clCreateProgramWithBinary, h.context, 1, &h.device, &size, (const unsigned char *[]){binary}, NULL);
}

// Returns the log of a build that must fail.
static inline char *failed_build(struct host h, const char *source) {
    cl_program program = new_program(h, source);
    EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    EQUAL(INFO(cl_build_status, clGetProgramBuildInfo, program, h.device, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
    REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "k");
    return build_log(h, program);
}

static inline cl_mem zeroed_ints(struct host h, size_t count) {
    int *zeros = calloc(count, sizeof *zeros);
    cl_mem buffer = MAKE(clCreateBuffer, h.context, CL_MEM_COPY_HOST_PTR, count * sizeof *zeros, zeros);
    free(zeros);
    return buffer;
}

static inline int read_int(struct host h, cl_mem buffer, size_t index) {
    int value;
    OK(clEnqueueReadBuffer(h.queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value, NO_EVENTS));
    return value;
}

// Runs a program's kernel k(global int *) as one work-item, and returns what that stored.
static inline int result_of(struct host h, cl_program program) {
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    cl_mem out = zeroed_ints(h, 1);
    SET(kernel, 0, out);
    OK(clEnqueueTask(h.queue, kernel, NO_EVENTS));
    OK(clReleaseKernel(kernel));
    int result = read_int(h, out, 0);
    OK(clReleaseMemObject(out));
    return result;
}

static inline cl_int status_of(cl_event event) {
    return INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

// Waits for a value that a callback sets, which may happen on any thread.
static inline void await(_Atomic int *value, int want) {
    while (*value != want) usleep(200);
}

// Returns the wait status of a forked child that runs a function.
static inline int in_child(void (*function)(void)) {
    pid_t child = fork();
    if (child == 0) {
        alarm(150);
        function();
        _exit(0);
    }
    int status;
    EQUAL(waitpid(child, &status, 0), child);
    return status;
}

// A context's callback that keeps the last message.
static inline void CL_CALLBACK keep_message(const char *message, const void *info, size_t size, void *last) {
    (void)info, (void)size;
    *(char **)last = strdup(message);
}

static inline struct host open_listening_host(char **last_message) { return open_host_with(keep_message, last_message); }
