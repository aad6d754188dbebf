// Options: -Werror
kernel void k(global int *p) { p[0] == 1; }
