#include "syntax_error.h"
kernel void k(global int *p) { p[0] = missing; }
