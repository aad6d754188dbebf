// What the shim tells each copy of the core that it loads.
#ifndef BROOD_ATTACHMENT_H
#define BROOD_ATTACHMENT_H

#include "opencl.h"

#define BROOD_PLATFORM_VERSION "OpenCL 3.1 Brood"
#define BROOD_NUMERIC_VERSION CL_MAKE_VERSION(3, 1, 0)
#define BROOD_MAX_GPUS 32

struct brood_attachment {
    // The first word of every handle, through which the ICD loader finds Brood.
    const void *dispatch;
    // These handles are the shim's own, so they stay valid across a fork.
    cl_platform_id platform;
    cl_device_id devices[1 + BROOD_MAX_GPUS]; // the CPU, and then the GPUs
    cl_device_type cpu_type;                  // under which the CPU is listed
    // Set in a forked child of a process that has started the GPUs' driver.
    cl_bool has_lost_gpus;
    // Where the libraries are, and brood-compile with them.
    char *directory;
    // The host's environment as it is now. Go knows only the one that the process started with.
    char **environment;
};

#endif
