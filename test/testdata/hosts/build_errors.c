// A build that fails says why in its log, and nowhere else.
#include "host.h"

int main(void) {
    struct host h = open_host();
    char *log = failed_build(h, "kernel void k(global int *out) {\n\n    *out = unknown;\n}");
    CONTAINS(log, ":3:12: error");
    CONTAINS(log, "unknown");
    CONTAINS(failed_build(h, "int nowhere(int); kernel void k(global int *out) { *out = nowhere(1); }"), "nowhere");
    CONTAINS(failed_build(h, "#include \"not_there.h\""), "not_there.h");

    cl_program program = new_program(h, "kernel void k(global int *out) { *out = VALUE; }");
    EQUAL(clBuildProgram(program, 0, NULL, "-no-such-option", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    CONTAINS(build_log(h, program), "-no-such-option");
    EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    OK(clBuildProgram(program, 0, NULL, "-DVALUE=3", NULL, NULL));
    EQUAL(result_of(h, program), 3);
}
