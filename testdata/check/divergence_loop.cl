#include "case.h"

CASE {
    for (int i = lid; i < 64 + 3 * wrong; i += 32)
        barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergence: calls .*barrier, which only 3 of the 32
}
