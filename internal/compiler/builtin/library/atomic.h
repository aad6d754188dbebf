// What the atomic functions share.
#pragma once

#include "overload.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

#define SPREAD(...) __VA_ARGS__

// Defines the three forms of a function, whose body may use `order`.
#define FORMS(R, name, parameters, ...)                                                             \
    OVERLOAD R name##_explicit(SPREAD parameters, memory_order order, memory_scope scope) __VA_ARGS__ \
    OVERLOAD R name##_explicit(SPREAD parameters, memory_order order) __VA_ARGS__                   \
    OVERLOAD R name(SPREAD parameters)                                                              \
    {                                                                                               \
        const memory_order order = memory_order_seq_cst;                                            \
        __VA_ARGS__                                                                                 \
    }
