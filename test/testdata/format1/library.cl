global int calls;

int triple(int x) {
    calls++;
    return mul24(x, 3);
}
