// Options: -cl-std=CL1.2
kernel void picture(read_only image2d_t source) {}
kernel void assembly(void) { __asm__("nop"); }
