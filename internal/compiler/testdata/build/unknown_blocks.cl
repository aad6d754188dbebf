typedef void (^Job)(void);
kernel void k(global int *p)
{
    Job none = 0, itself = itself, job = ^{ *p = 1; };
    none();
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), itself);
    ((Job)p)();
    ((int (^)(int))job)(1);
    clk_event_t event = create_user_event();
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), 1, event, NULL, job);
}
