// What the Khronos headers lack. The shim finds these calls by name, since they have no dispatch slot.
#ifndef BROOD_EXTENSION_H
#define BROOD_EXTENSION_H

// OpenCL 3.1. Its slot is the first behind those of OpenCL 3.0.
extern cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                                const size_t *global, size_t *suggested);

// cl_intel_fpga_host_pipe. Hosts are compiled with these codes, and not with those that Khronos has set aside.
#define CL_PIPE_FULL -1111
#define CL_PIPE_EMPTY -1112

extern cl_int clReadPipeIntelFPGA(cl_mem pipe, void *packet);
extern cl_int clWritePipeIntelFPGA(cl_mem pipe, const void *packet);
extern void *clMapHostPipeIntelFPGA(cl_mem pipe, cl_map_flags flags, size_t size, size_t *mapped, cl_int *errcode_ret);
extern cl_int clUnmapHostPipeIntelFPGA(cl_mem pipe, void *address, size_t size, size_t *unmapped);

// cl_khr_command_buffer, whose calls are in shim/command_buffer.h.
#ifndef CL_COMMAND_BUFFER_CONTEXT_KHR
#define CL_COMMAND_BUFFER_CONTEXT_KHR 0x1299
#endif
#ifndef CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR
#define CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR 0x129A
#endif

#endif
