kernel void k(global int *__attribute__((blocking)) out) {}
