// Succeeds if the child of a process with threads can start threads, which qemu-user 7.2 cannot.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void *rest(void *nothing) { return pause(), nothing; }

static void start_thread(void) { pthread_create(&(pthread_t){0}, NULL, rest, NULL); }

int main(void) {
    start_thread();
    if (fork() == 0) {
        start_thread();
        _exit(0);
    }
    int status;
    return wait(&status) < 0 || status != 0;
}
