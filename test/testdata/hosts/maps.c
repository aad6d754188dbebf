// Maps for writing must not overlap, and any number of maps can be live.
#include "host.h"

static struct host h;
static char *message;

#define MAP(buffer, flags, offset, size) MAKE(clEnqueueMapBuffer, h.queue, buffer, CL_TRUE, flags, offset, size, NO_EVENTS)
#define NO_MAP(buffer, flags, offset, size) \
    REFUSED(CL_INVALID_OPERATION, clEnqueueMapBuffer, h.queue, buffer, CL_TRUE, flags, offset, size, NO_EVENTS)
#define UNMAP(buffer, view) OK(clEnqueueUnmapMemObject(h.queue, buffer, view, NO_EVENTS))

static cl_uint map_count(cl_mem buffer) { return INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT); }

static void overlaps(void) {
    cl_mem whole = zeroed_ints(h, 256);
    cl_mem part = MAKE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 256});
    void *view = MAP(whole, CL_MAP_WRITE, 200, 100);
    NO_MAP(whole, CL_MAP_WRITE, 200, 100);
    CONTAINS(message, "100 at offset 200, which are mapped for writing");
    NO_MAP(whole, CL_MAP_READ | CL_MAP_WRITE, 299, 1);
    NO_MAP(whole, CL_MAP_WRITE_INVALIDATE_REGION, 0, 1024);
    NO_MAP(part, CL_MAP_WRITE, 0, 73);
    EQUAL(map_count(whole), 1);

    UNMAP(part, MAP(part, CL_MAP_WRITE, 0, 72));
    UNMAP(whole, MAP(whole, CL_MAP_WRITE, 300, 1));
    UNMAP(whole, MAP(whole, CL_MAP_READ, 0, 1024));
    UNMAP(whole, MAP(whole, 0, 0, 1024));
    NO_MAP(whole, CL_MAP_WRITE, 250, 1);
    UNMAP(whole, view);
    UNMAP(part, MAP(part, CL_MAP_WRITE, 0, 256));
}

static void maps_behind_pending_unmaps(void) {
    cl_mem buffer = zeroed_ints(h, 4);
    cl_event gate = MAKE(clCreateUserEvent, h.context);
    for (int i = 0; i < 3; i++) UNMAP(buffer, MAKE(clEnqueueMapBuffer, h.queue, buffer, CL_FALSE, CL_MAP_WRITE, 0, 16, 1, &gate, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(h.queue));
}

static void failed_map(void) {
    cl_mem buffer = zeroed_ints(h, 4);
    cl_event gate = MAKE(clCreateUserEvent, h.context);
    OK(clSetUserEventStatus(gate, -1));
    REFUSED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clEnqueueMapBuffer, h.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 16, 1, &gate, NULL);
    EQUAL(map_count(buffer), 0);
    UNMAP(buffer, MAP(buffer, CL_MAP_WRITE, 0, 16));
}

static void many_maps(void) {
    enum { COUNT = 100000 };
    static int *views[COUNT];
    cl_mem buffer = zeroed_ints(h, COUNT);
    for (int i = 0; i < COUNT; i++) *(views[i] = MAP(buffer, CL_MAP_WRITE, 4 * i, 4)) = i;
    EQUAL(map_count(buffer), COUNT);
    for (long i = 0; i < COUNT; i++) UNMAP(buffer, views[i * 7919 % COUNT]);
    EQUAL(map_count(buffer), 0);
    EQUAL(read_int(h, buffer, COUNT - 1), COUNT - 1);
}

int main(void) {
    h = open_listening_host(&message);
    overlaps();
    maps_behind_pending_unmaps();
    failed_map();
    many_maps();
}
