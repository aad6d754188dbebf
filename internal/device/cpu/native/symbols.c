// The functions that compiled code may call: the runtime's own, and those that LLVM falls back on
// when the processor has no instruction for an operation, or puts in the place of a loop.
#include <math.h>
#include <string.h>
#include <wchar.h>

#include "check_calls.h"
#include "machine.h"
#include "runtime.h"

// A half travels in the low bits of a vector register, as a float does. Not every C compiler has
// the type, or these conversions in its support library.
union half {
    float carrier;
    uint32_t bits;
};

static float half_to_float(float carrier) {
    uint32_t bits = (union half){carrier}.bits, exponent = bits >> 10 & 31, fraction = bits & 1023;
    float magnitude;
    if (exponent == 31)
        magnitude = (union half){.bits = 0x7f800000 | fraction << 13}.carrier;
    else if (exponent == 0)
        magnitude = ldexpf(fraction, -24);
    else
        magnitude = ldexpf(1024 + fraction, (int)exponent - 25);
    return bits & 0x8000 ? -magnitude : magnitude;
}

static float double_to_half(double value) {
    double magnitude = fabs(value);
    uint32_t bits;
    if (isnan(value)) {
        bits = 0x7e00;
    } else if (magnitude >= 65520) {
        bits = 0x7c00;
    } else {
        int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
        // The leading one, and a carry from rounding, spill into the exponent's field.
        bits = ((exponent + 14) << 10) + (uint32_t)rint(ldexp(magnitude, 10 - exponent));
    }
    return (union half){.bits = bits | (signbit(value) ? 0x8000 : 0)}.carrier;
}

static float float_to_half(float value) { return double_to_half(value); }

#define NAMED(name, function) {name, (void (*)(void))function}
#define FUNCTION(name) NAMED(#name, name)
#define CHECK(name) FUNCTION(brood_check_##name)
#define GANG_CHECK(name) CHECK(name), CHECK(name##_gang)
#define MATH(name) FUNCTION(name), FUNCTION(name##f)

static const struct {
    const char *name;
    void (*function)(void);
} symbols[] = {
    FUNCTION(brood_enqueue_kernel),
    FUNCTION(brood_enqueue_row),
    FUNCTION(brood_open_bundle),
    FUNCTION(brood_enqueue_marker),
    FUNCTION(brood_block_lanes),
    FUNCTION(brood_child_group_size),
    FUNCTION(brood_create_user_event),
    FUNCTION(brood_set_user_event_status),
    FUNCTION(brood_is_valid_event),
    FUNCTION(brood_retain_event),
    FUNCTION(brood_release_event),
    FUNCTION(brood_capture_event_times),
    FUNCTION(brood_pipe_reserve_plain),
    FUNCTION(brood_pipe_would_block),
    FUNCTION(brood_pipe_reserve),
    FUNCTION(brood_pipe_commit),
    FUNCTION(brood_pipe_reserve_each),
    FUNCTION(brood_pipe_commit_each),
    FUNCTION(brood_pipe_take_for_items),
    FUNCTION(brood_pipe_take_for_group),
    FUNCTION(brood_pipe_divide),
    NAMED("__brood_gang_once_publish", brood_pipe_publish),
    FUNCTION(brood_pipe_packets),
    FUNCTION(brood_pipe_capacity),
    FUNCTION(brood_printf),
    FUNCTION(brood_run_item_by_item),

    CHECK(run_group), CHECK(find), CHECK(report), CHECK(has_bits),
    GANG_CHECK(read), GANG_CHECK(write), GANG_CHECK(atomic),
    GANG_CHECK(fence), GANG_CHECK(hand_over), GANG_CHECK(arrive), GANG_CHECK(leave),
    CHECK(enqueue_kernel), CHECK(enqueue_marker), CHECK(create_user_event), CHECK(retain_event), CHECK(release_event),
    CHECK(reserved), CHECK(reservation), CHECK(committed),

    FUNCTION(memcpy), FUNCTION(memmove), FUNCTION(memset), FUNCTION(memcmp), NAMED("bcmp", memcmp),
    FUNCTION(strlen),
    FUNCTION(wcslen),

    MATH(floor), MATH(ceil), MATH(trunc), MATH(rint), MATH(nearbyint), MATH(round),
    MATH(roundeven), MATH(lrint), MATH(llrint), MATH(lround), MATH(llround),
    MATH(fma), MATH(fmod), MATH(fmin), MATH(fmax), MATH(ldexp), MATH(frexp), MATH(modf),
    MATH(sqrt), MATH(cbrt), MATH(pow), MATH(exp), MATH(exp2), MATH(exp10),
    MATH(log), MATH(log2), MATH(log10), MATH(sin), MATH(cos), MATH(sincos), MATH(tan),
    MATH(asin), MATH(acos), MATH(atan), MATH(atan2), MATH(sinh), MATH(cosh), MATH(tanh),

    NAMED("__extendhfsf2", half_to_float),
    NAMED("__truncsfhf2", float_to_half),
    NAMED("__truncdfhf2", double_to_half),
};

uint64_t brood_symbol(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT(symbols); i++)
        if (strlen(symbols[i].name) == length && memcmp(symbols[i].name, name, length) == 0)
            return (uintptr_t)symbols[i].function;
    return 0;
}
