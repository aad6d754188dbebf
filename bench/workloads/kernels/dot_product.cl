#define MAX_GROUP 256

kernel void dot_product(global const float *a, global const float *b, global float *sums)
{
    local float partial[MAX_GROUP];
    size_t i = get_global_id(0), item = get_local_id(0);
    partial[item] = a[i] * b[i];
    for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active)
            partial[item] += partial[item + active];
    }
    if (item == 0)
        sums[get_group_id(0)] = partial[0];
}
