// printf appends its operands to the buffer of the host's launch. Go formats them afterwards.
#include <stdlib.h>
#include <string.h>

#include "activation.h"

static char *buffer_of(struct root *root) {
    char *buffer = load_acquire(&root->printed);
    if (buffer)
        return buffer;
    char *fresh = malloc(BROOD_PRINTF_BYTES);
    if (atomic_compare_exchange_strong(&root->printed, &buffer, fresh))
        return fresh;
    free(fresh);
    return buffer;
}

// Returns NULL when the buffer is full.
static char *append(struct root *root, uint64_t bytes) {
    char *buffer = buffer_of(root);
    uint64_t used = load_relaxed(&root->printed_bytes);
    do {
        if (!buffer || bytes > BROOD_PRINTF_BYTES - used)
            return NULL;
    } while (!atomic_compare_exchange_weak(&root->printed_bytes, &used, used + bytes));
    return buffer + used;
}

int brood_printf(struct brood_context *context, const char *format, uint32_t count,
                 const uint32_t *sizes, const void *arguments) {
    struct root *root = activation_of(context)->launch->scope->root;
    uint64_t sizes_bytes = (uint64_t)count * sizeof *sizes, argument_bytes = 0;
    for (uint32_t i = 0; i < count; i++)
        argument_bytes += sizes[i];
    uint64_t bytes = sizeof(struct brood_printed) + sizes_bytes + argument_bytes;
    char *record = append(root, bytes);
    if (!record) {
        advise(root, BROOD_PRINTF_WAS_FULL);
        return -1;
    }
    struct brood_printed header = {(uintptr_t)format, count, bytes};
    memcpy(record, &header, sizeof header);
    if (count > 0) {
        memcpy(record + sizeof header, sizes, sizes_bytes);
        memcpy(record + sizeof header + sizes_bytes, arguments, argument_bytes);
    }
    return 0;
}
