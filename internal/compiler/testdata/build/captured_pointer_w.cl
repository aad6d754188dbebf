// Options: -cl-std=CL2.0 -w
kernel void k(local int *p) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *p = 1; }); }
