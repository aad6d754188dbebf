int odd(int n);
int even(int n) { return n == 0 || odd(n - 1); }
int odd(int n) { return n != 0 && even(n - 1); }
kernel void k(global int *p) { *p = even(*p); }
kernel void itself(global int *p) { if (*p) itself(p + 1); }
