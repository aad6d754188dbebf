// Live programs take neither mappings nor descriptors of their own, and each has its own variables.
#include "host.h"
#include "process.h"

enum { PROGRAMS = 600, MAX_NEW_MAPPINGS = 150 };

int main(void) {
    struct host h = open_host();
    cl_program first = build(h, "int calls, ten = 10; kernel void k(global int *out) { *out = ++calls * ten; }", "-cl-std=CL2.0");
    size_t size = INFO(size_t, clGetProgramInfo, first, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *binary = malloc(size);
    OK(clGetProgramInfo(first, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    EQUAL(result_of(h, first), 10);
    int mappings = mappings_of(""), descriptors = entries_in("/proc/self/fd");

    static cl_program programs[PROGRAMS];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < PROGRAMS; i++) {
            bool is_new = !programs[i];
            if (is_new) {
                programs[i] = MAKE(clCreateProgramWithBinary, h.context, 1, &h.device, &size, &binary, NULL);
                OK(clBuildProgram(programs[i], 0, NULL, NULL, NULL, NULL));
            }
            EQUAL(result_of(h, programs[i]), is_new ? 10 : 20);
        }
        for (int i = 0; i < PROGRAMS; i += 2) {
            OK(clReleaseProgram(programs[i]));
            programs[i] = NULL;
        }
        CHECK(mappings_of("xp ") < MAX_NEW_MAPPINGS);
        CHECK(mappings_of("") < mappings + PROGRAMS);
        CHECK(entries_in("/proc/self/fd") <= descriptors);
    }
}
