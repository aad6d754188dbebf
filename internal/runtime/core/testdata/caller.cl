#include "answer.h"

int twice(int number);

kernel void call(global int *out) { *out = twice(ANSWER); }
