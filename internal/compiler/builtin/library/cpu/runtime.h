// The CPU's part of the library calls the native runtime, whose functions the loader resolves.
#pragma once

#include "../../../../device/cpu/native/library.h"
#include "../intrinsics.h"

#define LIKELY(condition) __builtin_expect(condition, true)

static inline brood_context_pointer context(void) { return __brood_context(); }
