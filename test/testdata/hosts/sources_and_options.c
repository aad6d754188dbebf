// Source as editors save it builds like clean source, and build options have their effects.
#include "host.h"

#include <sys/stat.h>

#define BOM "\xEF\xBB\xBF"
#define STORING(expression) "kernel void k(global int *out) { *out = " expression "; }"
#define RESULT(source, options) result_of(h, build(h, source, options))

static void saved_sources(struct host h) {
    EQUAL(RESULT(BOM STORING("1"), NULL), 1);
    EQUAL(RESULT("#define PREPENDED 2\n" BOM STORING("PREPENDED"), NULL), 2);
    EQUAL(RESULT("#define SUM 1 \\\r\n + 2\r\n// caf\xE9\r\n/* \xB5s */" STORING("SUM") "// no newline", "-Werror"), 3);
    EQUAL(RESULT("#define FOUR 4\r// old Mac\r" STORING("FOUR") "\r\n\x1A", "-Werror"), 4);

    const char *files[] = {BOM "int five(void) { return 5; }", BOM STORING("five()")};
    cl_program joined = MAKE(clCreateProgramWithSource, h.context, 2, files, NULL);
    OK(clBuildProgram(joined, 0, NULL, NULL, NULL, NULL));
    EQUAL(result_of(h, joined), 5);
}

static void include_path(struct host h, const char *folder, const char *options) {
    char path[100];
    mkdir(folder, 0700);
    snprintf(path, sizeof path, "%s/six.h", folder);
    FILE *header = fopen(path, "w");
    CHECK(header && fputs(BOM "// caf\xE9\r\n#define SIX 6", header) >= 0 && fclose(header) == 0);
    EQUAL(RESULT("#include \"six.h\"\r\n" STORING("SIX"), options), 6);
    CHECK(unlink(path) == 0 && rmdir(folder) == 0);
}

static void include_paths(struct host h) {
    char scratch[] = "/tmp/brood-XXXXXX";
    CHECK(mkdtemp(scratch) && chdir(scratch) == 0);
    include_path(h, "my files", "-I \"my files\"");
    include_path(h, "my files", "-I'my files'");
    include_path(h, "my files", "-I my\\ files");
    include_path(h, "o'brien", "-I o'brien");
    include_path(h, "a \"b\"", "-I 'a \"b\"'");
    CHECK(chdir("/") == 0 && rmdir(scratch) == 0);
}

static void effects(struct host h) {
    EQUAL(RESULT(STORING("sizeof 1.0"), NULL), 8);
    EQUAL(RESULT(STORING("sizeof 1.0"), "-cl-single-precision-constant"), 4);
    EQUAL(RESULT(STORING("__FAST_RELAXED_MATH__"), "-cl-fast-relaxed-math"), 1);
    EQUAL(RESULT(STORING("__OPENCL_C_VERSION__"), "-cl-std=CL1.1"), 110);
    EQUAL(*build_log(h, build(h, "#warning heard\n", "-w")), 0);
    CONTAINS(build_log(h, build(h, "#warning heard\n", NULL)), "heard");
    EQUAL(clBuildProgram(new_program(h, "#warning heard\n"), 0, NULL, "-Werror", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
}

// Hosts often give the linker the same options as the compiler.
static void linking_with_compile_options(struct host h) {
    const char *options = "-cl-std=CL3.0 -D N=8 -I . -w -cl-mad-enable -cl-kernel-arg-info -g";
    cl_program object = new_program(h, STORING("N"));
    OK(clCompileProgram(object, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    EQUAL(result_of(h, MAKE(clLinkProgram, h.context, 0, NULL, options, 1, &object, NULL, NULL)), 8);
}

// No option loads a plug-in or writes a file, and none has a meaning for a shell.
static void options_are_data(struct host h) {
    char scratch[] = "/tmp/brood-XXXXXX";
    CHECK(mkdtemp(scratch) && chdir(scratch) == 0);
    const char *refused[] = {
        "-Xclang -load -Xclang x.so", "-load x.so", "-fplugin=x.so", "-fpass-plugin=x.so", "-mllvm -stats", "-o out",
        "-MF out", "-dependency-file out", "-Wp,-MD,out", "-save-temps", "@options", "-include x.h",
        "-cl-nv-verbose", "-cl-nv-maxrregcount=32", "-cl-intel-256-GRF-per-thread", "-O3", // as on other CPU platforms
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        EQUAL(clBuildProgram(new_program(h, STORING("1")), 0, NULL, refused[i], NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    EQUAL(RESULT(STORING("1"), "-I -load -I @options -I \"$(touch out)\" -D \"A=;touch out\" -I \"x -o out\""), 1);
    EQUAL(RESULT(STORING("1"), "-cl-intel-no-prera-scheduling"), 1);
    CONTAINS(build_log(h, build(h, "kernel void k() { int idle; }", "-Wall -Wno-comment")), "unused variable");
    CHECK(chdir("/") == 0 && rmdir(scratch) == 0); // so it is still empty
}

int main(void) {
    struct host h = open_host();
    saved_sources(h);
    include_paths(h);
    effects(h);
    options_are_data(h);
    linking_with_compile_options(h);
}
