// The functions of cl_khr_work_group_uniform_arithmetic, which Clang's table of built-ins lacks.
#if defined(cl_khr_work_group_uniform_arithmetic) && __OPENCL_C_VERSION__ >= 200

#define __BROOD_FUNCTION(T, name) T __attribute__((__overloadable__, __convergent__)) work_group_##name(T);
#define __BROOD_PARTS(T, name) __BROOD_FUNCTION(T, reduce##name) __BROOD_FUNCTION(T, scan_inclusive##name) __BROOD_FUNCTION(T, scan_exclusive##name)
#define __BROOD_INTEGER(T) __BROOD_PARTS(T, _mul) __BROOD_PARTS(T, _and) __BROOD_PARTS(T, _or) __BROOD_PARTS(T, _xor)

__BROOD_INTEGER(int) __BROOD_INTEGER(uint) __BROOD_INTEGER(long) __BROOD_INTEGER(ulong)
__BROOD_PARTS(int, _logical_and) __BROOD_PARTS(int, _logical_or) __BROOD_PARTS(int, _logical_xor)
__BROOD_PARTS(float, _mul) __BROOD_PARTS(double, _mul)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__BROOD_PARTS(half, _mul)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable

#undef __BROOD_INTEGER
#undef __BROOD_PARTS
#undef __BROOD_FUNCTION
#endif
