// With too few addresses for the core, calls fail and the host lives. With more they work again.
#include "host.h"
#include "process.h"

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    rlim_t usual = set_limit(RLIMIT_AS, 500 << 20);
    REFUSED(CL_OUT_OF_HOST_MEMORY, clCreateContext, NULL, 1, &device, NULL, NULL);
    set_limit(RLIMIT_AS, usual);
    struct host h = open_host();
    EQUAL(read_int(h, zeroed_ints(h, 1), 0), 0);
}
