// The atomic functions of OpenCL C 2.0. Each has the widest scope, whichever it is given.
// An order is nearly always a constant, so that one instruction is left after inlining.
#include "atomic.h"

#define COMPARE_EXCHANGE(name, T, Bits)                                                                              \
    OVERLOAD bool name##_explicit(volatile atomic_##T *object, T *expected, T desired, memory_order success,         \
                                  memory_order failure)                                                              \
    {                                                                                                                \
        return __atomic_compare_exchange_n((Bits *)object, (Bits *)expected, as_##Bits(desired), false, success, failure); \
    }                                                                                                                \
    OVERLOAD bool name##_explicit(volatile atomic_##T *object, T *expected, T desired, memory_order success,         \
                                  memory_order failure, memory_scope scope)                                          \
    {                                                                                                                \
        return name##_explicit(object, expected, desired, success, failure);                                         \
    }                                                                                                                \
    OVERLOAD bool name(volatile atomic_##T *object, T *expected, T desired)                                          \
    {                                                                                                                \
        return name##_explicit(object, expected, desired, memory_order_seq_cst, memory_order_seq_cst);               \
    }

// Bits is the integer type as wide as T.
#define ACCESSES(T, Bits)                                                                                   \
    OVERLOAD void atomic_init(volatile atomic_##T *object, T value) { *(T *)object = value; }               \
    FORMS(T, atomic_load, (volatile atomic_##T *object), { return as_##T(__atomic_load_n((Bits *)object, order)); }) \
    FORMS(void, atomic_store, (volatile atomic_##T *object, T desired),                                     \
          { __atomic_store_n((Bits *)object, as_##Bits(desired), order); })                                 \
    FORMS(T, atomic_exchange, (volatile atomic_##T *object, T desired),                                     \
          { return as_##T(__atomic_exchange_n((Bits *)object, as_##Bits(desired), order)); })               \
    COMPARE_EXCHANGE(atomic_compare_exchange_strong, T, Bits)                                               \
    COMPARE_EXCHANGE(atomic_compare_exchange_weak, T, Bits)

#define FETCH(operation, T, Operand)                                                    \
    FORMS(T, atomic_fetch_##operation, (volatile atomic_##T *object, Operand operand), \
          { return __atomic_fetch_##operation((T *)object, (T)operand, order); })

#define INTEGER(T)                                                            \
    ACCESSES(T, T)                                                            \
    FETCH(add, T, T) FETCH(sub, T, T) FETCH(min, T, T) FETCH(max, T, T) \
    FETCH(and, T, T) FETCH(or, T, T) FETCH(xor, T, T)

INTEGER(int)
INTEGER(uint)
INTEGER(long)
INTEGER(ulong)
ACCESSES(float, int)
ACCESSES(double, long)

// atomic_uintptr_t takes a ptrdiff_t.
FETCH(add, ulong, long)
FETCH(sub, ulong, long)

FORMS(bool, atomic_flag_test_and_set, (volatile atomic_flag *object), { return __atomic_exchange_n((int *)object, 1, order); })
FORMS(void, atomic_flag_clear, (volatile atomic_flag *object), { __atomic_store_n((int *)object, 0, order); })
