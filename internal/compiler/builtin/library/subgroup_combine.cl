// The reductions and scans of sub-groups. Short integers combine as ints and halves as floats, so a sum is rounded to half only once.
#include "combine.h"

#define PARTS(prefix, name, operation, T, Wide, identity, value)                                                                 \
    OVERLOAD T prefix##reduce_##name(T x) { return reduce_##operation((Wide)(value), (Wide)(identity), WHOLE_SUB_GROUP); }       \
    OVERLOAD T prefix##scan_inclusive_##name(T x) { return scan_inclusive_##operation((Wide)(value), (Wide)(identity)); }        \
    OVERLOAD T prefix##scan_exclusive_##name(T x) { return scan_exclusive_##operation((Wide)(value), (Wide)(identity)); }

#define NON_UNIFORM(name, operation, T, Wide, identity, value)                 \
    PARTS(sub_group_non_uniform_, name, operation, T, Wide, identity, value)   \
    OVERLOAD T sub_group_clustered_reduce_##name(T x, uint cluster) { return reduce_##operation((Wide)(value), (Wide)(identity), cluster); }

#define BOTH(operation, ...) NON_UNIFORM(operation, operation, __VA_ARGS__) PARTS(sub_group_, operation, operation, __VA_ARGS__)

// The least and the greatest leave NaNs out.
#define ARITHMETIC(T, Wide, least, greatest)                       \
    BOTH(add, T, Wide, 0, x)                                       \
    BOTH(min, T, Wide, greatest, combine_min((Wide)greatest, (Wide)x)) \
    BOTH(max, T, Wide, least, combine_max((Wide)least, (Wide)x))   \
    NON_UNIFORM(mul, mul, T, Wide, 1, x)

#define INTEGER(T, Wide, least, greatest)  \
    ARITHMETIC(T, Wide, least, greatest)   \
    NON_UNIFORM(and, and, T, Wide, -1, x)  \
    NON_UNIFORM(or, or, T, Wide, 0, x)     \
    NON_UNIFORM(xor, xor, T, Wide, 0, x)

INTEGER(char, int, CHAR_MIN, CHAR_MAX)
INTEGER(uchar, int, 0, UCHAR_MAX)
INTEGER(short, int, SHRT_MIN, SHRT_MAX)
INTEGER(ushort, int, 0, USHRT_MAX)
INTEGER(int, int, INT_MIN, INT_MAX)
INTEGER(uint, uint, 0, UINT_MAX)
INTEGER(long, long, LONG_MIN, LONG_MAX)
INTEGER(ulong, ulong, 0, ULONG_MAX)
ARITHMETIC(half, float, -INFINITY, INFINITY)
ARITHMETIC(float, float, -INFINITY, INFINITY)
ARITHMETIC(double, double, -INFINITY, INFINITY)

NON_UNIFORM(logical_and, and, int, int, 1, x != 0)
NON_UNIFORM(logical_or, or, int, int, 0, x != 0)
NON_UNIFORM(logical_xor, xor, int, int, 0, x != 0)
