// A loader with calls that Brood's headers lack finds a refusal in their slots.
#include "host.h"

enum { NEWER_CALLS = 200 };

int main(void) {
    struct host h = open_host();
    void *objects[] = {h.platform, h.device, h.context, h.queue};
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) {
        cl_int (*const *newer)(void *) = (const void *)(*(cl_icd_dispatch **)objects[i] + 1);
        for (int slot = 1; slot < NEWER_CALLS; slot++) EQUAL(newer[slot](objects[i]), CL_INVALID_OPERATION);
    }
}
