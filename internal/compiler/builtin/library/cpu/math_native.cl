// The native_ functions that libclc leaves to LLVM, which would call the C library once for each
// element. The accurate functions are faster than that, because they are inlined and vectorized.
#include "overload.h"

#define ACCURATE(name, T) OVERLOAD T native_##name(T x) { return name(x); }

#define FUNCTIONS(N, T)                                                    \
    ACCURATE(exp, T##N) ACCURATE(exp2, T##N) ACCURATE(exp10, T##N)         \
    ACCURATE(log, T##N) ACCURATE(log2, T##N) ACCURATE(log10, T##N)         \
    OVERLOAD T##N native_tan(T##N x) { return native_sin(x) / native_cos(x); } \
    OVERLOAD T##N native_powr(T##N x, T##N y) { return exp2(y * log2(x)); }

EACH_WIDTH(FUNCTIONS, float)
