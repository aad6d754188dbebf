// Usage: bound_host BINDER CORE...
//
// Binds the main thread in some way, and prints Brood's compute units. Brood's threads and its
// compiler must have exactly the given cores, and the main thread must keep its own.
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>

#include "../hosts/host.h"

enum { MAX_HOST_THREADS = 8 };

static pid_t host_threads[MAX_HOST_THREADS];
static _Atomic int host_thread_count;

static void note_thread(void *unused) {
    (void)unused;
    host_threads[host_thread_count++] = gettid();
}

static void *idle(void *unused) {
    note_thread(NULL);
    for (;;) pause();
    return unused;
}

static cpu_set_t cores_of(pid_t thread) {
    cpu_set_t cores = {0};
    sched_getaffinity(thread, sizeof cores, &cores); // none if it has ended
    return cores;
}

static bool has(pid_t thread, const cpu_set_t *cores) {
    cpu_set_t found = cores_of(thread);
    return CPU_EQUAL(&found, cores);
}

static void bind_by(const char *binder) {
    note_thread(NULL);
    if (strcmp(binder, "unbound") == 0) return;
    if (strcmp(binder, "thread") == 0) {
        OK(pthread_create(&(pthread_t){0}, NULL, idle, NULL));
        await(&host_thread_count, 2);
        cpu_set_t one = {0};
        CPU_SET(sched_getcpu(), &one);
        OK(sched_setaffinity(0, sizeof one, &one));
    } else {
        void *openmp = dlopen("libgomp.so.1", RTLD_NOW | RTLD_LOCAL); // as Python would
        CHECK(openmp);
        void (*parallel)(void (*)(void *), void *, unsigned, unsigned) = dlsym(openmp, "GOMP_parallel");
        if (strcmp(binder, "openmp-after-region") == 0) parallel(note_thread, NULL, 2, 0);
    }
    cpu_set_t bound = cores_of(0);
    EQUAL(CPU_COUNT(&bound), 1);
}

static bool is_hosts(pid_t thread) {
    for (int i = 0; i < host_thread_count; i++)
        if (host_threads[i] == thread) return true;
    return thread == 0;
}

static pid_t child_of(pid_t thread) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/children", thread);
    FILE *file = fopen(path, "r");
    pid_t child = 0;
    if (file && fscanf(file, "%d", &child) != 1) child = 0;
    if (file) fclose(file);
    return child;
}

static bool brood_has(const cpu_set_t *cores) {
    bool all = true;
    DIR *threads = opendir("/proc/self/task");
    for (struct dirent *entry; (entry = readdir(threads));) {
        pid_t thread = atoi(entry->d_name), compiler = child_of(thread);
        all &= (is_hosts(thread) || has(thread, cores)) && (!compiler || has(compiler, cores));
    }
    closedir(threads);
    return all;
}

int main(int count, char **arguments) {
    cpu_set_t expected = {0};
    for (int i = 2; i < count; i++) CPU_SET(atoi(arguments[i]), &expected);
    bind_by(arguments[1]);
    cpu_set_t own = cores_of(0);
    struct host h = open_host();
    EQUAL(result_of(h, build(h, "kernel void k(global int *out) { *out = 7; }", NULL)), 7);
    // A worker is on fewer cores while it wakes.
    for (int looks = 0; !brood_has(&expected); looks++, usleep(1000)) CHECK(looks < 20000);
    CHECK(has(0, &own));
    printf("%u", INFO(cl_uint, clGetDeviceInfo, h.device, CL_DEVICE_MAX_COMPUTE_UNITS));
}
