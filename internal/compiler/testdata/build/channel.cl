#pragma OPENCL EXTENSION cl_intel_channels : enable
channel int numbers;
kernel void k(void) { write_channel_intel(numbers, 1); }
