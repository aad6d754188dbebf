// Whatever is wrong with the cache costs only time. Each build is in a process of its own.
#include <glob.h>
#include <signal.h>
#include <sys/stat.h>

#include "host.h"
#include "process.h"

static int value = 1, offset;
static const char *source = "#include \"value.h\"\nkernel void k(global int *out) { *out = VALUE + OFFSET; }";

static void compute(void) {
    char options[32];
    snprintf(options, sizeof options, "-I . -DOFFSET=%d", offset);
    struct host h = open_host();
    EQUAL(result_of(h, build(h, source, options)), value + offset);
}

static void write_file(const char *path, const char *format, int number) {
    FILE *file = fopen(path, "w");
    CHECK(file && fprintf(file, format, number) >= 0 && fclose(file) == 0);
}

// The compiler is a script that leaves a mark, so a run that leaves none came from the cache.
static bool compiles(void) {
    unlink("mark");
    EQUAL(in_child(compute), 0);
    return access("mark", F_OK) == 0;
}

static void write_compiler(int version) {
    write_file("compiler", "#!/bin/sh\n: version %d >mark\nexec \"$REAL_COMPILER\"\n", version);
    OK(chmod("compiler", 0700));
}

static void compiles_once(void) {
    CHECK(compiles());
    CHECK(!compiles());
}

static glob_t entries(void) {
    glob_t found;
    OK(glob("cache/entries/*", 0, NULL, &found));
    return found;
}

static void changes_are_noticed(void) {
    compiles_once();
    write_file("value.h", "#define VALUE %d\n", ++value);
    compiles_once();
    offset++;
    compiles_once();
    write_compiler(22);
    compiles_once();
    setenv("BROOD_DEFAULT_GROUP_COMPILER", "1", 1); // part of the target, as the processor's features are
    compiles_once();
    unsetenv("BROOD_DEFAULT_GROUP_COMPILER");
}

static void damage_is_mended(void) {
    glob_t found = entries();
    for (size_t i = 0; i < found.gl_pathc; i++) OK(truncate(found.gl_pathv[i], 100));
    compiles_once();
}

static void it_is_private(void) {
    glob_t found = entries();
    struct stat details;
    for (size_t i = 0; i < found.gl_pathc; i++) CHECK(stat(found.gl_pathv[i], &details) == 0 && (details.st_mode & 077) == 0);
    OK(chmod("cache/entries", 0777));
    CHECK(compiles());
    OK(chmod("cache/entries", 0700));
}

static void compute_with_no_space(void) {
    set_limit(RLIMIT_FSIZE, 0);
    compute();
}

static void it_may_be_unwritable(void) {
    offset++;
    EQUAL(in_child(compute_with_no_space), 0);
    OK(symlink("/dev/full", "cache/entries/draft"));
    CHECK(compiles());
    const char *folders[] = {"/sys/read-only", "value.h/not-a-folder"};
    for (int i = 0; i < 2; i++) {
        setenv("BROOD_CACHE_DIR", folders[i], 1);
        CHECK(compiles());
    }
}

// Writers race for the same entries, in a cache so small that they evict. Half are killed as soon as
// a draft is seen.
static void it_is_shared(void) {
    enum { WRITERS = 16 };
    setenv("BROOD_CACHE_DIR", "shared", 1);
    setenv("BROOD_CACHE_SIZE", "32K", 1);
    pid_t writers[WRITERS];
    for (int i = 0; i < WRITERS; i++) {
        offset = 10 + i / 4;
        if ((writers[i] = fork()) == 0) compute(), _exit(0);
    }
    for (int i = 0; i < WRITERS; i += 2) {
        siginfo_t ended = {0};
        while (access("shared/entries/draft", F_OK) != 0 && ended.si_pid == 0) {
            usleep(20);
            OK(waitid(P_PID, writers[i], &ended, WEXITED | WNOHANG | WNOWAIT));
        }
        kill(writers[i], SIGKILL);
    }
    for (int i = 0, status; i < WRITERS; i++) {
        EQUAL(waitpid(writers[i], &status, 0), writers[i]);
        CHECK(status == 0 || (i % 2 == 0 && status == SIGKILL));
    }
    offset++;
    compiles_once();
}

int main(void) {
    setenv("REAL_COMPILER", realpath("../../build/brood-compile", NULL), 1);
    OK(chdir(getenv("XDG_CACHE_HOME")));
    setenv("BROOD_COMPILER", "compiler", 1);
    setenv("BROOD_CACHE_DIR", "cache", 1);
    setenv("BROOD_TIERS", "quick", 1); // or a slow run would earn the next one tuned code
    write_compiler(1);
    write_file("value.h", "#define VALUE %d\n", value);
    changes_are_noticed();
    damage_is_mended();
    it_is_private();
    it_may_be_unwritable();
    it_is_shared();
}
