// Programs from SPIR-V: their queries, specialization constants, refusals, and linking with OpenCL C.
#include "host.h"

#define SPIRV_QUERIES 0x12B9

static const char text[] =
    "OpCapability Addresses OpCapability Kernel OpCapability Linkage\n"
    "OpMemoryModel Physical64 OpenCL\n"
    "OpEntryPoint Kernel %k \"k\"\n"
    "OpDecorate %number SpecId 1 OpDecorate %is_on SpecId 2\n"
    "OpDecorate %twice LinkageAttributes \"twice\" Import\n"
    "%void = OpTypeVoid %bool = OpTypeBool %int = OpTypeInt 32 0 %global = OpTypePointer CrossWorkgroup %int\n"
    "%of_out = OpTypeFunction %void %global %of_int = OpTypeFunction %int %int\n"
    "%zero = OpConstant %int 0 %number = OpSpecConstant %int 5 %is_on = OpSpecConstantTrue %bool\n"
    "%twice = OpFunction %int None %of_int %x = OpFunctionParameter %int OpFunctionEnd\n"
    "%k = OpFunction %void None %of_out %out = OpFunctionParameter %global %entry = OpLabel\n"
    "%chosen = OpSelect %int %is_on %number %zero %result = OpFunctionCall %int %twice %chosen\n"
    "OpStore %out %result OpReturn OpFunctionEnd\n";

static cl_uint module[256];

static size_t assemble(void) {
    setenv("TEXT", text, 1);
    FILE *assembler = popen("echo \"$TEXT\" | spirv-as --target-env spv1.0 -o - -", "r");
    size_t size = fread(module, 1, sizeof module, assembler);
    EQUAL(pclose(assembler), 0);
    return size;
}

static int linked_result(struct host h, cl_program program) {
    OK(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_program parts[] = {program, compile_object(h, "int twice(int x) { return 2 * x; }", "-g")};
    return result_of(h, MAKE(clLinkProgram, h.context, 0, NULL, NULL, 2, parts, NULL, NULL));
}

int main(void) {
    size_t size = assemble(), answer;
    char *message = "";
    struct host h = open_listening_host(&message);

    CONTAINS(TEXT(clGetDeviceInfo, h.device, CL_DEVICE_IL_VERSION), "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4");
    const char *sets[8];
    OK(clGetDeviceInfo(h.device, SPIRV_QUERIES, sizeof sets, sets, NULL));
    EQUAL(strcmp(sets[0], "OpenCL.std"), 0);

    clCreateProgramWithILKHR_fn create = clGetExtensionFunctionAddressForPlatform(h.platform, "clCreateProgramWithILKHR");
    cl_program program = MAKE(create, h.context, module, size), source = new_program(h, "");
    cl_uint copy[256];
    OK(clGetProgramInfo(program, CL_PROGRAM_IL, sizeof copy, copy, &answer));
    CHECK(answer == size && memcmp(copy, module, size) == 0);
    EQUAL(*TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE), 0);
    OK(clGetProgramInfo(source, CL_PROGRAM_IL, 0, NULL, &answer));
    EQUAL(answer, 0);

    EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    CONTAINS(build_log(h, program), "undefined function 'twice', called by 'k'");
    EQUAL(linked_result(h, program), 10);
    OK(clSetProgramSpecializationConstant(program, 1, sizeof(cl_int), &(cl_int){-21}));
    OK(clSetProgramSpecializationConstant(program, 2, 1, &(cl_uchar){2}));
    EQUAL(linked_result(h, program), -42);
    OK(clSetProgramSpecializationConstant(program, 2, 1, &(cl_uchar){0}));
    EQUAL(linked_result(h, program), 0);

    EQUAL(clSetProgramSpecializationConstant(source, 1, 4, copy), CL_INVALID_PROGRAM);
    EQUAL(clSetProgramSpecializationConstant(program, 3, 4, copy), CL_INVALID_SPEC_ID);
    EQUAL(clSetProgramSpecializationConstant(program, 1, 8, copy), CL_INVALID_VALUE);
    EQUAL(clSetProgramSpecializationConstant(program, 1, 4, NULL), CL_INVALID_VALUE);

    REFUSED(CL_INVALID_VALUE, clCreateProgramWithIL, h.context, NULL, size);
    REFUSED(CL_INVALID_VALUE, clCreateProgramWithIL, h.context, module, 0);
    REFUSED(CL_INVALID_VALUE, clCreateProgramWithIL, h.context, text, size);
    CONTAINS(message, "magic number");
    REFUSED(CL_INVALID_VALUE, clCreateProgramWithIL, h.context, module, size - 12);
    CONTAINS(message, "cut short in OpStore");

    module[6] = 1; // the first capability
    program = MAKE(clCreateProgramWithIL, h.context, module, size);
    EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    CONTAINS(build_log(h, program), "the module is for shaders");
}
