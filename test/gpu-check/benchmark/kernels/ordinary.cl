// Kernels in OpenCL C 1.2, which NVIDIA's own OpenCL builds too. Their floats hold small whole
// numbers, so that every compiler gives the same bits.

#define TILE 16
#define BINS 256

kernel void one_store(global int *out, int value) { *out = value; }

kernel void saxpy(global float *y, global const float *x, int a)
{
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}

kernel void matrix_product(global float *c, global const float *a, global const float *b, int n)
{
    local float rows[TILE][TILE], columns[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < n; first += TILE) {
        rows[y][x] = a[row * n + first + x];
        columns[y][x] = b[(first + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += rows[y][k] * columns[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

// A group has one item for each bin.
kernel void histogram(global int *bins, global const int *values, int n)
{
    local int ours[BINS];
    ours[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&ours[values[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[get_local_id(0)], ours[get_local_id(0)]);
}

kernel void collatz(global int *steps, int first)
{
    int count = 0;
    for (ulong n = first + get_global_id(0); n != 1; count++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    steps[get_global_id(0)] = count;
}
