// What /proc says of the host, and what limits it.
#include <dirent.h>
#include <sys/resource.h>

// Reads a number from /proc/self/status, such as "Threads:". Sizes are in KiB.
static inline long own_status(const char *field) {
    char line[256];
    long value = -1;
    FILE *file = fopen("/proc/self/status", "r");
    CHECK(file);
    while (fgets(line, sizeof line, file))
        if (strncmp(line, field, strlen(field)) == 0) value = atol(line + strlen(field));
    fclose(file);
    return value;
}

// Counts the lines of /proc/self/maps that have some text.
static inline int mappings_of(const char *text) {
    char line[1024];
    int count = 0;
    FILE *file = fopen("/proc/self/maps", "r");
    CHECK(file);
    while (fgets(line, sizeof line, file)) count += strstr(line, text) != NULL;
    fclose(file);
    return count;
}

static inline int entries_in(const char *path) {
    int count = -2; // for . and ..
    DIR *folder = opendir(path);
    CHECK(folder);
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

// Returns the limit as it was.
static inline rlim_t set_limit(int resource, rlim_t max_value) {
    struct rlimit limit;
    OK(getrlimit(resource, &limit));
    OK(setrlimit(resource, &(struct rlimit){max_value, limit.rlim_max}));
    return limit.rlim_cur;
}

// Leaves the process some more bytes of addresses than it has.
static inline void allow_only(size_t bytes) { set_limit(RLIMIT_AS, own_status("VmSize:") * 1024 + bytes); }
