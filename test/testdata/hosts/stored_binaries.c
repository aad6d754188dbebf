// The binaries in format1 were made by the first release from the sources beside them, and stand
// for those that users have stored. Never make them again.
#include "host.h"

static struct host h;

static void open_with_device_queue(void) {
    h = open_host();
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
    MAKE(clCreateCommandQueueWithProperties, h.context, h.device, properties);
}

static cl_program stored(const char *path, cl_program_binary_type type) {
    static unsigned char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    cl_program program = MAKE(clCreateProgramWithBinary, h.context, 1, &h.device, &size, (const unsigned char *[]){bytes}, NULL);
    EQUAL(INFO(cl_program_binary_type, clGetProgramBuildInfo, program, h.device, CL_PROGRAM_BINARY_TYPE), type);
    return program;
}

static cl_program stored_executable(void) {
    cl_program program = stored("format1/executable.bin", CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

static cl_kernel kernel_with(cl_program program, const char *name, cl_mem pipe, cl_mem sums) {
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    SET(kernel, 0, pipe);
    SET(kernel, 1, sums);
    return kernel;
}

static void executable_runs(void) {
    cl_program program = stored_executable();
    cl_mem pipe = MAKE(clCreatePipe, h.context, 0, sizeof(int), 8, NULL), sums = zeroed_ints(h, 2);
    cl_kernel produce = kernel_with(program, "produce", pipe, sums);
    CONTAINS(TEXT(clGetKernelArgInfo, produce, 2, CL_KERNEL_ARG_NAME), "scratch");
    struct { cl_short scale; cl_long offset; } line = {2, 7};
    OK(clSetKernelArg(produce, 2, 4 * sizeof(int), NULL));
    SET(produce, 3, line);
    OK(clEnqueueNDRangeKernel(h.queue, produce, 1, NULL, SIZES(4), SIZES(4), NO_EVENTS));
    OK(clEnqueueTask(h.queue, kernel_with(program, "consume", pipe, sums), NO_EVENTS));
    EQUAL(read_int(h, sums, 0), 3 * (2 * 1111 + 4 * 7));
    EQUAL(read_int(h, sums, 1), 2 * 1111 + 4 * 7);
}

static cl_program linked_parts(void) {
    cl_program parts[] = {
        stored("format1/object.bin", CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
        stored("format1/library.bin", CL_PROGRAM_BINARY_TYPE_LIBRARY),
    };
    return MAKE(clLinkProgram, h.context, 0, NULL, NULL, 2, parts, NULL, NULL);
}

static void all_run(void) {
    open_with_device_queue();
    executable_runs();
    EQUAL(result_of(h, linked_parts()), 4502);
}

static void ignored_refusal_fails_the_launch(void) {
    char *message = "";
    h = open_listening_host(&message);
    cl_kernel kernel = MAKE(clCreateKernel, linked_parts(), "k");
    cl_mem out = zeroed_ints(h, 1);
    SET(kernel, 0, out);
    OK(clEnqueueTask(h.queue, kernel, NO_EVENTS));
    CHECK(clFinish(h.queue) != CL_SUCCESS);
    CONTAINS(message, "no default device queue");
}

static void all_run_on_another_machine(void) {
    setenv("BROOD_LANES", "4", 1);
    setenv("BROOD_CAPTURES_BY_POINTER", "1", 1);
    all_run();
}

// The stored machine code was made for another runtime, so without a compiler nothing may run.
static void stored_code_is_not_used(void) {
    setenv("BROOD_COMPILER", "/nonexistent/brood-compile", 1);
    open_with_device_queue();
    cl_program program = stored_executable();
    cl_kernel consume = kernel_with(program, "consume", MAKE(clCreatePipe, h.context, 0, sizeof(int), 8, NULL), zeroed_ints(h, 2));
    EQUAL(clEnqueueTask(h.queue, consume, NO_EVENTS), CL_INVALID_PROGRAM_EXECUTABLE);
    CONTAINS(build_log(h, program), "the compiler is missing");
}

int main(void) {
    EQUAL(in_child(all_run), 0);
    EQUAL(in_child(all_run_on_another_machine), 0);
    EQUAL(in_child(ignored_refusal_fails_the_launch), 0);
    EQUAL(in_child(stored_code_is_not_used), 0);
}
