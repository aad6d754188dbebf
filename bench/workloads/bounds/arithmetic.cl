// Six chains are as many as the registers of AVX2 hold.
kernel void chains(global float16 *out, int steps, float factor, float term)
{
    float16 a = (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + (float)get_global_id(0);
    float16 b = a + 1, c = a + 2, d = a + 3, e = a + 4, f = a + 5;
    for (int step = 0; step < steps; step++) {
        a = a * factor + term, b = b * factor + term, c = c * factor + term;
        d = d * factor + term, e = e * factor + term, f = f * factor + term;
    }
    out[get_global_id(0)] = a + b + c + d + e + f;
}
