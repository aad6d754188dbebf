// With too few addresses for the core, calls fail and the host lives. With more they work again.
#include <sys/resource.h>

#include "host.h"

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    struct rlimit usual;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    OK(getrlimit(RLIMIT_AS, &usual));
    OK(setrlimit(RLIMIT_AS, &(struct rlimit){500 << 20, usual.rlim_max}));
    REFUSED(CL_OUT_OF_HOST_MEMORY, clCreateContext, NULL, 1, &device, NULL, NULL);
    OK(setrlimit(RLIMIT_AS, &usual));
    struct host h = open_host();
    EQUAL(read_int(h, zeroed_ints(h, 1), 0), 0);
}
