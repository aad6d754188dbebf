// Go cannot call through a C function pointer, so each kind of callback has a function that does.
#ifndef BROOD_CALLBACK_H
#define BROOD_CALLBACK_H

#include "opencl.h"

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *context_destructor_callback)(cl_context, void *);
typedef void(CL_CALLBACK *memory_destructor_callback)(cl_mem, void *);
typedef void(CL_CALLBACK *program_callback)(cl_program, void *);
typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *svm_free_callback)(cl_command_queue, cl_uint, void **, void *);

static inline void call_context(context_callback callback, const char *message, void *data) {
    callback(message, NULL, 0, data);
}

static inline void call_context_destructor(context_destructor_callback callback, cl_context context, void *data) {
    callback(context, data);
}

static inline void call_memory_destructor(memory_destructor_callback callback, cl_mem memory, void *data) {
    callback(memory, data);
}

static inline void call_program(program_callback callback, cl_program program, void *data) {
    callback(program, data);
}

static inline void call_event(event_callback callback, cl_event event, cl_int status, void *data) {
    callback(event, status, data);
}

static inline void call_svm_free(svm_free_callback callback, cl_command_queue queue, cl_uint count, void **pointers, void *data) {
    callback(queue, count, pointers, data);
}

#endif
