#include "files.h"

#include <fcntl.h>
#include <unistd.h>

struct host_files protect_host_files(void) {
    struct host_files files = {0};
    getrlimit(RLIMIT_NOFILE, &files.limit);
    while (files.held_count <= STDERR_FILENO) {
        int lowest = open("/", O_PATH | O_CLOEXEC);
        if (lowest > STDERR_FILENO) close(lowest);
        if (lowest < 0 || lowest > STDERR_FILENO) break;
        files.held[files.held_count++] = lowest;
    }
    return files;
}

void restore_host_files(const struct host_files *files) {
    for (int i = 0; i < files->held_count; i++) close(files->held[i]);
    setrlimit(RLIMIT_NOFILE, &files->limit);
}
