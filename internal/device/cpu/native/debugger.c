// Tells gdb of loaded code, through the JIT interface that its manual describes. gdb finds the
// two public symbols by their names, and knows the layout of the structs.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

struct brood_debug_entry {
    struct brood_debug_entry *next, *previous;
    const char *object;
    uint64_t bytes;
};

enum action { NO_ACTION, ADDED, REMOVED };

__attribute__((visibility("default"))) struct {
    uint32_t version, action;
    struct brood_debug_entry *changed, *first;
} __jit_debug_descriptor = {.version = 1};

// gdb sets a breakpoint here.
__attribute__((visibility("default"), noinline)) void __jit_debug_register_code(void) {
    __asm__ volatile("" ::: "memory");
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void announce(enum action action, struct brood_debug_entry *entry) {
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.changed = entry;
    __jit_debug_register_code();
}

struct brood_debug_entry *brood_debugger_add(const void *object, size_t bytes) {
    struct brood_debug_entry *entry = malloc(sizeof *entry + bytes);
    if (!entry)
        return NULL;
    *entry = (struct brood_debug_entry){.object = memcpy(entry + 1, object, bytes), .bytes = bytes};
    pthread_mutex_lock(&lock);
    entry->next = __jit_debug_descriptor.first;
    if (entry->next)
        entry->next->previous = entry;
    __jit_debug_descriptor.first = entry;
    announce(ADDED, entry);
    pthread_mutex_unlock(&lock);
    return entry;
}

void brood_debugger_remove(struct brood_debug_entry *entry) {
    if (!entry)
        return;
    pthread_mutex_lock(&lock);
    if (entry->next)
        entry->next->previous = entry->previous;
    *(entry->previous ? &entry->previous->next : &__jit_debug_descriptor.first) = entry->next;
    announce(REMOVED, entry);
    pthread_mutex_unlock(&lock);
    free(entry);
}
