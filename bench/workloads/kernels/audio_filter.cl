// The taps are fixed-point numbers, with 12 bits of fraction.
kernel void filter(global const short *sound, constant short *taps, int count, global short *filtered)
{
    int i = get_global_id(0), sum = 0;
    for (int tap = 0; tap < count; tap++)
        sum += sound[i + tap] * taps[tap];
    filtered[i] = convert_short_sat(sum >> 12);
}
