typedef struct { int words[250]; } Large;

// The block has two callers and too much to do for it to vanish.
kernel void called(global float *out, float scale, int n)
{
    float4 offset = vload4(0, out);
    struct { char c; double d; } padded = {n, scale};
    float (^step)(float) = ^(float x) {
        for (int i = 0; i < n; i++)
            x = x * scale + offset.w + padded.c + (float)padded.d;
        return x;
    };
    out[4] = step(out[5]) + step(out[6]);
}

// 8 + 4 + 4 bytes.
kernel void scalars(global float *out, float scale, int n)
{
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ out[n] = scale; });
}

// 1,000 + 8 bytes.
kernel void structure(global int *out, Large large)
{
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(250), ^{ out[get_global_id(0)] += large.words[get_global_id(0)]; });
}

// 1,000 + 8 bytes.
kernel void array(global int *out)
{
    int words[250];
    for (int i = 0; i < 250; i++)
        words[i] = out[i * i];
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(250), ^{ out[get_global_id(0)] += words[get_global_id(0)]; });
}
