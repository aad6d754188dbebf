// Options: -cl-std=CL1.1
kernel __attribute__((work_group_size_hint(4, 1, 1))) void k(unsigned int n) {}
