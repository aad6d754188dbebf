typedef struct {
    uchar small;
    double large;
} pair;

kernel void show(char c, ulong u, queue_t queue, float f, int3 v, pair p, global int *nothing) {
    printf("%s%d %lu %g %v3hld %d %g %d %d\n", GREETING, c, u, f, v, p.small, p.large, !nothing, queue == get_default_queue());
}

kernel void add(global int *x, uchar amount) { x[get_global_id(0)] += amount; }

kernel void clear(global float3 *x) { x[get_global_id(0)] = 0; }

kernel void send(write_only pipe int link, int packet) { write_pipe(link, &packet); }

kernel void receive(read_only pipe int link, global int *out) {
    while (read_pipe(link, out) != 0) {
    }
}

kernel void diverge(global int *out) {
    if (get_local_id(0) == 0) {
        out[0] = 1;
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[0] += out[1];
    } else {
        barrier(CLK_GLOBAL_MEM_FENCE);
        printf("");
    }
}
