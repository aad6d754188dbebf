// Reverses each work-group's numbers through local memory, and adds ADDEND.
kernel void reverse(global int *numbers, local int *scratch) {
    size_t item = get_local_id(0), place = get_global_id(0) - get_global_offset(0);
    scratch[item] = (int)get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    numbers[place] = scratch[get_local_size(0) - 1 - item] + ADDEND;
}
