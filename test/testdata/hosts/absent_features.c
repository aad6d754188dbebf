// What Brood does not offer is reported in the way that the spec lays down.
#include "host.h"

int main(void) {
    struct host h = open_host();

    REFUSED(CL_INVALID_VALUE, clCreateProgramWithBuiltInKernels, h.context, 1, &h.device, "any");
}
