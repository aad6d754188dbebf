kernel void diffuse(global const float *old, global float *next, int side, float rate)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * side + x;
    if (x > 0 && x < side - 1 && y > 0 && y < side - 1)
        next[i] = old[i] + rate * (old[i - side] + old[i + side] + old[i - 1] + old[i + 1] - 4 * old[i]);
}
