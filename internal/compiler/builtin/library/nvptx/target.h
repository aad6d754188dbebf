// What the common part of the library must know of NVPTX.
#pragma once

// The atomic functions of OpenCL C 1.x promise no order, and on a GPU a fence costs far more than they do.
#define LEGACY_ORDER __ATOMIC_RELAXED

// Loops that retry a reservation need no help here.
#define NOTED_RESERVATION(reservation, p, packets) (reservation)

// The work-group hook implements these. The second gives the atomic accesses through its result a scope.
void __brood_fence(memory_order order, int reach);
__attribute__((const)) void *__brood_scoped(void *object, int reach);

#define FENCE __brood_fence
#define SCOPED(object, reach) ((__typeof__(object))__brood_scoped(object, reach))

// The GPU's conversions of floats to int saturate and turn NaN into 0.
#define SATURATES_CONVERSIONS
int saturate_to_int(float x) __asm__("llvm.nvvm.f2i.rz");

#define RARE(name) name

// The GPU has one timer of nanoseconds, and each multiprocessor counts its own cycles.
#define TICKS(reach) (reach == WITHIN_DEVICE ? __builtin_readsteadycounter() : __builtin_readcyclecounter())
