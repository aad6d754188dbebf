// Each kernel called read_ only reads its parameter 0, and none of the others may be taken to.
typedef struct { int values[9]; } record;
typedef struct { global const int *pointer; } holder;

global const int *global kept;

int first(const int *p) { return p[0]; }
void clear(const int *p) { *(int *)p = 0; }
global int *same(global int *p) { return p; }

kernel void read_indexed(global int *in, global int *out) { out[0] = in[get_global_id(0)]; }
kernel void read_in_loop(global int *in, global int *out) { for (global int *p = in; p != in + 4; p++) *out += *p; }
kernel void read_in_function(global int *in, global int *out) { *out = first(in + 1); }
kernel void read_vector(global int *in, global int *out) { vstore4(vload4(0, in), 0, out); }
kernel void read_struct(global record *in, global record *out) { *out = *in; }

kernel void cast(global const int *p) { *(global int *)p = 1; }
kernel void cast_in_function(global const int *p) { clear(p); }
kernel void chosen(global int *p, global int *q, int which) { *(which ? p : q) = 1; }
kernel void returned(global int *p) { *same(p) = 1; }
kernel void through_integer(global const int *p) { *(global int *)(ulong)p = 1; }
kernel void through_union(global const int *p) { union { global const int *in; ulong bits; } u; u.in = p; *(global int *)u.bits = 1; }
kernel void through_address(global int *p) { global int **address = &p; **address = 1; }
kernel void through_struct(global const int *p) { holder h = {p}; *(global int *)h.pointer = 1; }
kernel void through_variable(global const int *p) { kept = p; *(global int *)kept = 1; }
kernel void by_atomic(global int *p) { atomic_inc(p); }
kernel void by_built_in(global float *p) { fract(1.5f, p); }
kernel void by_block(global int *p) { ^{ *p = 1; }(); }
kernel void by_child(global int *p) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *p = 1; }); }
