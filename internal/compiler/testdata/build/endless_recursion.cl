int ends(int x, int n) { return n ? ends(x + 1, n - 1) : x; }
int grows(global int *p, int depth) { return p[depth] ? grows(p, 2 * depth) + grows(p, 2 * depth + 1) : depth; }
int same(global int *p, int n) { return *p ? same(p + 1, 3) : n; }
int huge(global int *p, int n) { return n ? huge(p + *p, n - 1) + huge(p + 1, n - 1) : *p; }
kernel void k(global int *p) { *p = grows(p, 1) + same(p, 3) + huge(p, 40) + ends(*p, 3); }
