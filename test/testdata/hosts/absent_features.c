// What Brood does not offer is reported in the way that the spec lays down.
#include "host.h"

int main(void) {
    struct host h = open_host();
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_uint count = 1;
    size_t size = 1;

    EQUAL(INFO(cl_bool, clGetDeviceInfo, h.device, CL_DEVICE_IMAGE_SUPPORT), CL_FALSE);
    REFUSED(CL_INVALID_OPERATION, clCreateImage2D, h.context, 0, &format, 4, 4, 0, NULL);
    REFUSED(CL_INVALID_OPERATION, clCreateSamplerWithProperties, h.context, NULL);
    OK(clGetSupportedImageFormats(h.context, 0, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &count));
    EQUAL(count, 0);
    EQUAL(clGetImageInfo(zeroed_ints(h, 1), CL_IMAGE_WIDTH, 0, NULL, &size), CL_INVALID_MEM_OBJECT);

    EQUAL(*TEXT(clGetDeviceInfo, h.device, CL_DEVICE_IL_VERSION), 0);
    REFUSED(CL_INVALID_OPERATION, clCreateProgramWithIL, h.context, "il", 2);
    REFUSED(CL_INVALID_VALUE, clCreateProgramWithBuiltInKernels, h.context, 1, &h.device, "any");
}
