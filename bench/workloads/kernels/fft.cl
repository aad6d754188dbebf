#define POINTS 512

float2 multiply(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// Stockham's radix-2 transform. A group takes one signal, and an item one butterfly of each stage.
kernel void fft(global const float2 *signals, global float2 *spectra)
{
    local float2 data[POINTS];
    int i = get_local_id(0), base = get_group_id(0) * POINTS;
    data[i] = signals[base + i];
    data[i + POINTS / 2] = signals[base + i + POINTS / 2];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int span = 1; span < POINTS; span *= 2) {
        int k = i & (span - 1);
        float angle = -M_PI_F * k / span;
        float2 even = data[i], odd = multiply(data[i + POINTS / 2], (float2)(cos(angle), sin(angle)));
        barrier(CLK_LOCAL_MEM_FENCE);
        data[2 * i - k] = even + odd;
        data[2 * i - k + span] = even - odd;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    spectra[base + i] = data[i];
    spectra[base + i + POINTS / 2] = data[i + POINTS / 2];
}
