// What the common part of the library must know of the CPU.
#pragma once

// The atomic functions of OpenCL C 1.x promise no order, but programs build locks of them.
#define LEGACY_ORDER __ATOMIC_SEQ_CST

// Tells the work-group compiler whether a reservation has failed, which is all ones.
#define NOTED_RESERVATION(reservation, p, packets)                                       \
    ({                                                                                   \
        ulong noted = (reservation);                                                     \
        __brood_came_too_early(noted == ~(ulong)0, p, packets) ? ~(ulong)0 : noted;      \
    })

// Scopes make no difference here.
#define FENCE(order, reach) ((void)(reach), __atomic_thread_fence(order))
#define SCOPED(object, reach) ((void)(reach), object)

// Long code that few items need stays a call, so that it takes neither registers nor compile time from a gang's.
#define RARE(name) __brood_rare_##name

// All cores have the same counter. As an intrinsic without operands, it would seem to be the same for a whole group.
static inline ulong __brood_rare_clock(void) { return __builtin_readcyclecounter(); }
#define TICKS(reach) __brood_rare_clock()
