// Finds out what an emulator can do. With a number it succeeds if pages have that size, which later versions of qemu-user
// cannot arrange. With none it succeeds if the child of a process with threads can start threads, as in 7.2 it cannot.
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *rest(void *nothing) { return pause(), nothing; }

static void start_thread(void) { pthread_create(&(pthread_t){0}, NULL, rest, NULL); }

int main(int count, char **arguments) {
    if (count > 1) return getpagesize() != atoi(arguments[1]);
    start_thread();
    if (fork() == 0) {
        start_thread();
        _exit(0);
    }
    int status;
    return wait(&status) < 0 || status != 0;
}
