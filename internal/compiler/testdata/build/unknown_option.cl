// Options: -Xclang -load
kernel void k(void) {}
