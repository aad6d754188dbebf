// The functions of cl_intel_subgroups, which Clang's table of built-ins lacks.
#ifdef cl_intel_subgroups

#define __BROOD_FUNCTION(T) T __attribute__((__overloadable__))
#define __BROOD_SHUFFLES(T)                                                                                       \
    __BROOD_FUNCTION(T) intel_sub_group_shuffle(T, uint); __BROOD_FUNCTION(T) intel_sub_group_shuffle_xor(T, uint); \
    __BROOD_FUNCTION(T) intel_sub_group_shuffle_up(T, T, uint); __BROOD_FUNCTION(T) intel_sub_group_shuffle_down(T, T, uint);
#define __BROOD_WIDTH(N) __BROOD_SHUFFLES(int##N) __BROOD_SHUFFLES(uint##N) __BROOD_SHUFFLES(float##N)
#define __BROOD_READS(N, ...) __BROOD_FUNCTION(uint##N) intel_sub_group_block_read##N(__VA_ARGS__);
#define __BROOD_WRITES(N, ...) __BROOD_FUNCTION(void) intel_sub_group_block_write##N(__VA_ARGS__, uint##N);
#define __BROOD_EACH(M, ...) M(, __VA_ARGS__) M(2, __VA_ARGS__) M(4, __VA_ARGS__) M(8, __VA_ARGS__)

__BROOD_WIDTH() __BROOD_WIDTH(2) __BROOD_WIDTH(3) __BROOD_WIDTH(4) __BROOD_WIDTH(8) __BROOD_WIDTH(16)
__BROOD_SHUFFLES(long) __BROOD_SHUFFLES(ulong) __BROOD_SHUFFLES(double)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__BROOD_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable

__BROOD_EACH(__BROOD_READS, const __global uint *) __BROOD_EACH(__BROOD_WRITES, __global uint *)
__BROOD_EACH(__BROOD_READS, __read_only image2d_t, int2) __BROOD_EACH(__BROOD_WRITES, __write_only image2d_t, int2)
#ifdef __opencl_c_read_write_images
__BROOD_EACH(__BROOD_READS, __read_write image2d_t, int2) __BROOD_EACH(__BROOD_WRITES, __read_write image2d_t, int2)
#endif

#undef __BROOD_EACH
#undef __BROOD_WRITES
#undef __BROOD_READS
#undef __BROOD_WIDTH
#undef __BROOD_SHUFFLES
#undef __BROOD_FUNCTION
#endif
