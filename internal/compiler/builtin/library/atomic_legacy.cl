// The atomic functions of OpenCL C 1.x. Being atomic, the accesses need not be volatile too.
#include "overload.h"
#include "target.h"

#define UPDATE(name, builtin, space, T) \
    OVERLOAD T name(volatile space T *object, T operand) { return builtin((space T *)object, operand, LEGACY_ORDER); }

#define FUNCTIONS(prefix, space, T)                                                                           \
    UPDATE(prefix##add, __atomic_fetch_add, space, T)                                                         \
    UPDATE(prefix##sub, __atomic_fetch_sub, space, T)                                                         \
    UPDATE(prefix##min, __atomic_fetch_min, space, T)                                                         \
    UPDATE(prefix##max, __atomic_fetch_max, space, T)                                                         \
    UPDATE(prefix##and, __atomic_fetch_and, space, T)                                                         \
    UPDATE(prefix##or, __atomic_fetch_or, space, T)                                                           \
    UPDATE(prefix##xor, __atomic_fetch_xor, space, T)                                                         \
    UPDATE(prefix##xchg, __atomic_exchange_n, space, T)                                                       \
    OVERLOAD T prefix##inc(volatile space T *object) { return prefix##add(object, (T)1); }                    \
    OVERLOAD T prefix##dec(volatile space T *object) { return prefix##sub(object, (T)1); }                    \
    OVERLOAD T prefix##cmpxchg(volatile space T *object, T expected, T desired)                               \
    {                                                                                                         \
        __atomic_compare_exchange_n((space T *)object, &expected, desired, false, LEGACY_ORDER, LEGACY_ORDER); \
        return expected;                                                                                      \
    }

#define IN_SPACE(space)                                                            \
    FUNCTIONS(atomic_, space, int)                                                 \
    FUNCTIONS(atomic_, space, uint)                                                \
    FUNCTIONS(atom_, space, int)                                                   \
    FUNCTIONS(atom_, space, uint)                                                  \
    FUNCTIONS(atom_, space, long)                                                  \
    FUNCTIONS(atom_, space, ulong)                                                 \
    OVERLOAD float atomic_xchg(volatile space float *object, float desired)        \
    {                                                                              \
        return as_float(atomic_xchg((volatile space int *)object, as_int(desired))); \
    }

IN_SPACE(global)
IN_SPACE(local)
