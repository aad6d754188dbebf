#include "cores.h"

#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static void add_thread(cpu_set_t *cores, pid_t thread) {
    cpu_set_t own;
    if (sched_getaffinity(thread, sizeof own, &own) == 0) CPU_OR(cores, cores, &own);
}

void brood_cores_of_threads(cpu_set_t *cores) {
    CPU_ZERO(cores);
    add_thread(cores, 0);
    DIR *threads = opendir("/proc/self/task");
    if (!threads) return;
    for (struct dirent *entry; (entry = readdir(threads));) add_thread(cores, atoi(entry->d_name));
    closedir(threads);
}

// The places of OMP_PLACES and OMP_PROC_BIND leave out the cores that the process was started without, as by taskset.
static void add_places(cpu_set_t *cores, void *runtime) {
    int (*count_places)(void) = dlsym(runtime, "omp_get_num_places");
    int (*count_cores)(int) = dlsym(runtime, "omp_get_place_num_procs");
    void (*list_cores)(int, int *) = dlsym(runtime, "omp_get_place_proc_ids");
    if (!count_places || !count_cores || !list_cores) return;
    for (int place = 0, places = count_places(); place < places; place++) {
        int ids[CPU_SETSIZE], count = count_cores(place);
        if (count > CPU_SETSIZE) continue;
        list_cores(place, ids);
        for (int i = 0; i < count; i++) CPU_SET(ids[i], cores);
    }
}

struct libraries {
    char *paths[16];
    size_t count;
};

// Python's packages bring copies of their own, under names such as libgomp-1a2b3c4d.so.1.
static int note_runtime(struct dl_phdr_info *library, size_t size, void *found) {
    (void)size;
    struct libraries *runtimes = found;
    const char *prefixes[] = {"libgomp", "libomp", "libiomp", "libnvomp"}, *name = basename(library->dlpi_name);
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            runtimes->paths[runtimes->count++] = strdup(library->dlpi_name);
    return runtimes->count == COUNT(runtimes->paths);
}

static void add_all_places(cpu_set_t *cores) {
    add_places(cores, RTLD_DEFAULT);
    struct libraries runtimes = {0};
    dl_iterate_phdr(note_runtime, &runtimes);
    for (size_t i = 0; i < runtimes.count; i++) {
        void *runtime = dlopen(runtimes.paths[i], RTLD_LAZY | RTLD_NOLOAD);
        if (runtime) {
            add_places(cores, runtime);
            dlclose(runtime);
        }
        free(runtimes.paths[i]);
    }
    dlerror(); // so that the host does not find a message that is not its own
}

static bool openmp_may_bind(void) {
    return getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY") || getenv("KMP_AFFINITY");
}

static cpu_set_t process_cores;

// A question starts LLVM's runtime, so none is asked that could add nothing.
static void find_process_cores(void) {
    brood_cores_of_threads(&process_cores);
    int count = CPU_COUNT(&process_cores);
    if (count > 0 && openmp_may_bind() && count < sysconf(_SC_NPROCESSORS_CONF)) add_all_places(&process_cores);
}

const cpu_set_t *brood_cores_of_process(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_process_cores);
    return &process_cores;
}
