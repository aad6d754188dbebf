// The systems that Brood is compared with, opened at run time. Each holds one workload at a time, on
// one thread. Every function but the last of each returns NULL, or words for what failed.
#pragma once

#include <stddef.h>

const char *cuda_open(const char *driver, const void *code);
const char *cuda_prepare(const char *kernel, const void *contents, size_t bytes);
const char *cuda_run(unsigned blocks, unsigned threads, int number);
const char *cuda_read(void *into, size_t bytes);
void cuda_close(void);

const char *opencl_open(const char *library, char *device_name, size_t name_bytes);
const char *opencl_build(const char *source);
const char *opencl_prepare(const char *kernel, unsigned buffers, int number);
const char *opencl_add_buffer(void *contents, size_t bytes);
const char *opencl_run(unsigned dimensions, const size_t *global, const size_t *local);
const char *opencl_read(void *into, size_t bytes);
void opencl_close(void);
