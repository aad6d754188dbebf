// OpenCL C's types and built-ins in plain C, from the specification's words. oracle.c has the work-items.
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef uint uint4 __attribute__((vector_size(16)));
typedef uint uint8 __attribute__((vector_size(32)));
typedef uint uint16 __attribute__((vector_size(64)));

#define kernel
#define global
#define local static

typedef void kernel_function(const uint *in, uint *out);

ulong get_global_id(int dimension), get_local_id(int dimension), get_group_id(int dimension), get_local_size(int dimension);
ulong get_global_linear_id(void), get_local_linear_id(void);

enum operation { ADD, MAX, MIN, FIRST };
enum extent { WHOLE, UP_TO_CALLER };
// It combines the values of the caller's run of `items` linear ids.
uint collective(uint value, enum operation, enum extent, int items);
void wait_for_group(void);

#define barrier(flags) wait_for_group()
#define work_group_any(x) (int)collective((x) != 0, MAX, WHOLE, 1 << 20)
#define work_group_all(x) (int)collective((x) != 0, MIN, WHOLE, 1 << 20)
#define work_group_reduce_add(x) collective(x, ADD, WHOLE, 1 << 20)
#define work_group_reduce_max(x) collective(x, MAX, WHOLE, 1 << 20)
#define work_group_broadcast(x, ...) collective(x, FIRST, WHOLE, 1 << 20) // from (0, 0, 0)
#define work_group_scan_inclusive_add(x) collective(x, ADD, UP_TO_CALLER, 1 << 20)
#define sub_group_reduce_min(x) collective(x, MIN, WHOLE, 16)
#define sub_group_broadcast(x, ...) collective(x, FIRST, WHOLE, 16) // from 0
#define sub_group_scan_inclusive_add(x) collective(x, ADD, UP_TO_CALLER, 16)

uint min(uint, uint), rotate(uint, uint), mul_hi(uint, uint), as_uint(float), convert_uint_sat(float), SHUFFLE_BYTES(uint);
int clamp(int, int, int);
void atomic_add(uint *, uint), atomic_xor(uint *, uint), atomic_max(uint *, uint);

#define popcount(x) (uint) __builtin_popcount(x)
#define LOAD(type, p) ({ type loaded; __builtin_memcpy(&loaded, p, sizeof loaded); loaded; })
#define vload4(index, p) LOAD(uint4, (p) + 4 * (index))
#define vload16(index, p) LOAD(uint16, (p) + 16 * (index))

#define SHIFT_RIGHT(x, count) ((x) >> (count) % (8 * sizeof(x)))
#define UINT4(x, y, z, w) ((uint4){x, y, z, w})
#define ROTATE4(v) __builtin_shuffle(v, (uint4){1, 2, 3, 0})
#define REVERSE16(v) __builtin_shuffle(v, (uint16){15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0})
#define ODD16(v) ((uint8){v[1], v[3], v[5], v[7], v[9], v[11], v[13], v[15]})
#define ADD_PAIR(v, p) v += (uint4){(p)[0], (p)[1]}
#define ADD_TRIPLE(v, index, p) v += (uint4){(p)[3 * (index)], (p)[3 * (index) + 1], (p)[3 * (index) + 2]}
#define LESS4(x, y) ((uint4)((x) < (y)))
