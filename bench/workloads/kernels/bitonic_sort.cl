kernel void exchange(global uint *keys, uint run, uint distance)
{
    uint pair = get_global_id(0);
    uint left = 2 * pair - (pair & (distance - 1)), right = left + distance;
    uint a = keys[left], b = keys[right];
    bool ascending = (left & run) == 0;
    if ((a > b) == ascending) {
        keys[left] = b;
        keys[right] = a;
    }
}
