pipe int numbers;
kernel void k(int x) { write_pipe(numbers, &x); }
