#include "runtime.h"

int __brood_printf(constant char *format, uint count, constant uint *sizes, const void *arguments) {
    return brood_printf(context(), format, count, sizes, arguments);
}
