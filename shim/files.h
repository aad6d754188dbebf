// As Go's runtime starts, it opens descriptors for good and raises the limit on open files.
#ifndef BROOD_FILES_H
#define BROOD_FILES_H

#include <sys/resource.h>

struct host_files {
    struct rlimit limit;
    int held[3], held_count;
};

// Takes the numbers of the standard streams that the host has closed, so that Go gets none of them.
struct host_files protect_host_files(void);

// Closes those again, and puts the limit back: a host may use select, which fails past 1,024.
void restore_host_files(const struct host_files *files);

#endif
