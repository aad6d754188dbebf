// An item takes eight points of the plane z = 0. A charge is its position and its strength.
kernel void potential(global const float *xs, global const float *ys, global const float4 *charges, int count, global float *potentials)
{
    size_t i = get_global_id(0);
    float8 x = vload8(i, xs), y = vload8(i, ys), sum = 0;
    for (int c = 0; c < count; c++) {
        float4 charge = charges[c];
        float8 dx = x - charge.x, dy = y - charge.y;
        sum += charge.w * rsqrt(dx * dx + dy * dy + charge.z * charge.z);
    }
    vstore8(sum, i, potentials);
}
