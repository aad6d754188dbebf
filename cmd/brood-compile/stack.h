#pragma once

#include <stddef.h>

// From now on, if the calling thread overflows its stack, the process writes a response and ends.
// Go cannot do this: it treats every fault in C as fatal.
void respond_to_overflow(int descriptor, const void *response, size_t bytes, size_t stack_bytes);
