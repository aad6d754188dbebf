typedef struct { char c; double4 d; } Wide;
global long totals[4];

kernel void child(void) { local int hidden[100]; hidden[0] = 1; }

kernel __attribute__((reqd_work_group_size(8, 2, 1), vec_type_hint(uint4)))
void every_kind(global const int *restrict in, char c, Wide wide, float3 v, constant float *table,
                volatile local uint *shared, queue_t queue, read_only pipe Wide source, write_only pipe short sink)
{
    local char flag;
    local long sums[3];
    int own[10] = {0};
    flag = sums[c] = own[c];
}

kernel void parent(void) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ child(); }); }
