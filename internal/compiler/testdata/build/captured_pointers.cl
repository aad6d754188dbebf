typedef struct { local int *inside; } Holder;
kernel void k(global int *out, local int *buffer)
{
    int own = 1;
    private int *explicit_pointer = &own;
    int *generic_pointer = &own, *redirected = &own, *harmless = out;
    redirected = out;
    Holder holder = {buffer};
    void (^called)(void) = ^{ *out = *buffer + *explicit_pointer; };
    called();
    void (^enqueued)(void) = ^{ *out = *buffer + *holder.inside; };
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), enqueued);
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *harmless = *explicit_pointer + *generic_pointer + *redirected; });
}
