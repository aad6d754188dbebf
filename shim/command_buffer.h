// The calls that record commands, as revision 0.9.8 of cl_khr_command_buffer has them. Older Khronos headers declare
// them with other parameters, so no compiler reads this file. The generator does, after those, and takes the last prototype.
#define RECORDS(call, ...) \
    extern cl_int call(cl_command_buffer_khr buffer, cl_command_queue queue, const cl_properties *properties, ##__VA_ARGS__, \
                       cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *point, cl_mutable_command_khr *mutable_handle)

RECORDS(clCommandBarrierWithWaitListKHR);
RECORDS(clCommandCopyBufferKHR, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size);
RECORDS(clCommandCopyBufferRectKHR, cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin, const size_t *region,
        size_t from_row_pitch, size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch);
RECORDS(clCommandCopyBufferToImageKHR, cl_mem from, cl_mem to, size_t offset, const size_t *origin, const size_t *region);
RECORDS(clCommandCopyImageKHR, cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin, const size_t *region);
RECORDS(clCommandCopyImageToBufferKHR, cl_mem from, cl_mem to, const size_t *origin, const size_t *region, size_t offset);
RECORDS(clCommandFillBufferKHR, cl_mem to, const void *pattern, size_t pattern_size, size_t offset, size_t size);
RECORDS(clCommandFillImageKHR, cl_mem to, const void *colour, const size_t *origin, const size_t *region);
RECORDS(clCommandNDRangeKernelKHR, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local);
RECORDS(clCommandSVMMemcpyKHR, void *to, const void *from, size_t size);
RECORDS(clCommandSVMMemFillKHR, void *to, const void *pattern, size_t pattern_size, size_t size);
