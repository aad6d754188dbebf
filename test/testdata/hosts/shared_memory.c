// Shared virtual memory, from coarse-grained buffers to atomics on the host's own variables.
#include "host.h"

#include <stdint.h>

struct node {
    struct node *next;
    int value;
};

static const char source[] = SOURCE(
    struct node { global struct node *next; int value; };
    kernel void sum(global void *list, global int *out) {
        for (global struct node *n = list; n; n = n->next) *out += n->value;
    }
    kernel void converse(global atomic_int *word) {
        atomic_store_explicit(word, 1, memory_order_release, memory_scope_all_svm_devices);
        while (atomic_load_explicit(word, memory_order_acquire, memory_scope_all_svm_devices) != 2) {}
        atomic_store_explicit(word, 3, memory_order_release, memory_scope_all_svm_devices);
    });

static void allocations(struct host h) {
    CHECK(!clSVMAlloc(h.context, 0, 0, 0) && !clSVMAlloc(h.context, 0, SIZE_MAX, 0) && !clSVMAlloc(h.context, 0, 8, 24));
    CHECK(!clSVMAlloc(h.context, CL_MEM_SVM_ATOMICS, 8, 0) && !clSVMAlloc(h.context, CL_MEM_USE_HOST_PTR, 8, 0));
    char *bytes = clSVMAlloc(h.context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 256, 4096);
    CHECK(bytes && (uintptr_t)bytes % 4096 == 0);
    cl_mem view = MAKE(clCreateBuffer, h.context, CL_MEM_USE_HOST_PTR, 256, bytes);
    CHECK(INFO(cl_bool, clGetMemObjectInfo, view, CL_MEM_USES_SVM_POINTER));
    CHECK(!INFO(cl_bool, clGetMemObjectInfo, zeroed_ints(h, 1), CL_MEM_USES_SVM_POINTER));
    REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, h.context, CL_MEM_USE_HOST_PTR, 257, bytes);
    OK(clReleaseMemObject(view));
    clSVMFree(h.context, bytes);
    clSVMFree(h.context, bytes); // is ignored
    clSVMFree(h.context, NULL);
}

static void CL_CALLBACK free_and_count(cl_command_queue queue, cl_uint count, void **pointers, void *freed) {
    cl_context context = INFO(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    for (cl_uint i = 0; i < count; i++) clSVMFree(context, pointers[i]);
    *(cl_uint *)freed += count;
}

static void commands(struct host h) {
    int *numbers = clSVMAlloc(h.context, 0, 8 * sizeof(int), 0), seven = 7, copy[8];
    OK(clEnqueueSVMMemFill(h.queue, numbers, &seven, sizeof seven, sizeof copy, NO_EVENTS));
    EQUAL(clEnqueueSVMMemFill(h.queue, (char *)numbers + 1, &seven, sizeof seven, 4, NO_EVENTS), CL_INVALID_VALUE);
    OK(clEnqueueSVMMap(h.queue, CL_TRUE, CL_MAP_WRITE, numbers, sizeof copy, NO_EVENTS));
    numbers[0]++;
    OK(clEnqueueSVMUnmap(h.queue, numbers, NO_EVENTS));
    OK(clEnqueueSVMMigrateMem(h.queue, 1, (const void **)&numbers, NULL, 0, NO_EVENTS));
    EQUAL(clEnqueueSVMMigrateMem(h.queue, 1, (const void **)&numbers, SIZES(33), 0, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueSVMMemcpy(h.queue, CL_TRUE, numbers, numbers + 1, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    OK(clEnqueueSVMMemcpy(h.queue, CL_TRUE, copy, numbers, sizeof copy, NO_EVENTS));
    CHECK(copy[0] == 8 && copy[7] == 7);

    cl_uint freed = 0;
    OK(clEnqueueSVMFree(h.queue, 1, (void **)&numbers, free_and_count, &freed, NO_EVENTS));
    OK(clFinish(h.queue));
    EQUAL(freed, 1);
}

static void pointers(struct host h, cl_program program) {
    struct node on_stack = {NULL, 30}, *allocated = clSVMAlloc(h.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 2 * sizeof on_stack, 0);
    allocated[1] = (struct node){&on_stack, 12};
    int total = 0;
    cl_kernel sum = MAKE(clCreateKernel, program, "sum");
    OK(clSetKernelArgSVMPointer(sum, 0, allocated + 1));
    OK(clSetKernelArgSVMPointer(sum, 1, &total));
    OK(clSetKernelExecInfo(sum, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof allocated, &allocated));
    OK(clEnqueueTask(h.queue, sum, NO_EVENTS));
    OK(clEnqueueSVMFree(h.queue, 1, (void **)&allocated, NULL, NULL, NO_EVENTS));
    OK(clFinish(h.queue));
    EQUAL(total, 42);
}

static void atomics(struct host h, cl_program program) {
    _Atomic int word = 0;
    cl_kernel converse = MAKE(clCreateKernel, program, "converse");
    OK(clSetKernelArgSVMPointer(converse, 0, &word));
    OK(clEnqueueTask(h.queue, converse, NO_EVENTS));
    await(&word, 1);
    word = 2;
    await(&word, 3);
    OK(clFinish(h.queue));
}

int main(void) {
    struct host h = open_host();
    CHECK(INFO(cl_bitfield, clGetDeviceInfo, h.device, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
    cl_program program = build(h, source, "-cl-std=CL2.0");
    allocations(h);
    commands(h);
    pointers(h, program);
    atomics(h, program);
}
