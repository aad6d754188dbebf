kernel void k(__attribute__((blocking)) read_only pipe int a, read_only pipe int __attribute__((blocking)) b,
              write_only pipe int c __attribute__((blocking, depth(4)))) {}
