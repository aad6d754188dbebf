// Past each limit of docs/limits.md comes a refusal that names it, under a cap on memory and time.
#include <sys/stat.h>

#include "host.h"
#include "process.h"

#define STORE "kernel void k(global int *out) { *out =\n"

static struct host h;
static char *message;

static char *repeated(const char *start, const char *middle, size_t count, const char *end) {
    char *text = malloc(strlen(start) + count * strlen(middle) + strlen(end) + 1), *at = stpcpy(text, start);
    while (count--) at = stpcpy(at, middle);
    strcpy(at, end);
    return text;
}

static void sizes(void) {
    const char *half = repeated("", "        ", 4 << 20, " ");
    REFUSED(CL_OUT_OF_RESOURCES, clCreateProgramWithSource, h.context, 2, (const char *[]){half, half}, NULL);
    CONTAINS(message, "limit of 64 MiB");
    cl_program program = new_program(h, half);
    EQUAL(clCompileProgram(program, 0, NULL, NULL, 1, &program, (const char *[]){"a.h"}, NULL, NULL), CL_COMPILE_PROGRAM_FAILURE);
    CONTAINS(build_log(h, program), "limit of 64 MiB");

    program = new_program(h, "");
    EQUAL(clBuildProgram(program, 0, NULL, half, NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    CONTAINS(build_log(h, program), "limit of 1 MiB");
    CONTAINS(build_log(h, build(h, repeated("", "#warning loud\n", 30000, ""), NULL)), "limit of 1 MiB");

    size_t huge = (1 << 30) + 1;
    REFUSED(CL_INVALID_BINARY, clCreateProgramWithBinary, h.context, 1, &h.device, &huge, (const unsigned char *[]){calloc(huge, 1)}, NULL);
    CONTAINS(message, "limit is 1073741824");
    REFUSED(CL_OUT_OF_RESOURCES, clCreateKernel, build(h, "struct s { char c[1 << 28]; }; kernel void k(struct s s) {}", NULL), "k");
    CONTAINS(message, "limit is 16777216");
}

static void nesting(void) {
    CONTAINS(failed_build(h, repeated(STORE, "(", 3000, "")), "maximum of 2048");
    CONTAINS(failed_build(h, repeated(STORE, "!", 400000, "*out; }")), "stack, whose limit is");
    OK(chdir(getenv("XDG_CACHE_HOME")));
    FILE *header = fopen("self.h", "w");
    CHECK(header && fputs("#include \"self.h\"\n", header) >= 0 && fclose(header) == 0);
    CONTAINS(failed_build(h, "#include \"self.h\"\n"), "#include nested too deeply");
}

static void compiler_memory(void) {
    CONTAINS(failed_build(h, "#include \"/dev/zero\"\n"), "256 MiB of memory; set BROOD_BUILD_MEMORY_LIMIT");
}

static void backlog(void) {
    cl_event gate = MAKE(clCreateUserEvent, h.context);
    OK(clEnqueueMarkerWithWaitList(h.queue, 1, &gate, NULL));
    int commands = 1;
    cl_int status;
    while ((status = clEnqueueMarkerWithWaitList(h.queue, NO_EVENTS)) == CL_SUCCESS) commands++;
    EQUAL(status, CL_OUT_OF_RESOURCES);
    EQUAL(commands, 1 << 20);
    CONTAINS(message, "limit of 1048576 unfinished commands");
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void printing(void) {
    CHECK(freopen("/dev/null", "w", stdout));
    const char *source = SOURCE(kernel void k(global int *out) { while (printf("%v16hld", (int16)*out) == 0) ++*out; });
    CHECK(result_of(h, build(h, source, NULL)) > 100000);
    CONTAINS(message, "16 MiB");
}

static void compiler_time(void) {
    setenv("BROOD_BUILD_TIME_LIMIT", "200ms", 1);
    OK(chdir(getenv("XDG_CACHE_HOME")));
    OK(mkfifo("never.h", 0600));
    CONTAINS(failed_build(open_host(), "#include \"never.h\"\n"), "200ms; set BROOD_BUILD_TIME_LIMIT");
}

int main(void) {
    set_limit(RLIMIT_DATA, (rlim_t)4 << 30);
    set_limit(RLIMIT_CPU, 60);
    EQUAL(in_child(compiler_time), 0);
    setenv("BROOD_BUILD_MEMORY_LIMIT", "256M", 1);
    h = open_listening_host(&message);
    sizes();
    nesting();
    compiler_memory();
    backlog();
    printing();
    EQUAL(result_of(h, build(h, STORE "7; }", NULL)), 7);
}
