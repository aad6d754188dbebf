// Options: -cl-std=CL1.2
kernel void k(write_only pipe int out, int x) { write_pipe(out, &x); }
