// Replaces each x by EXPRESSION, in type T. VECTOR(N) is the type of N of them.
kernel void apply(global T *pairs)
{
    global T *pair = pairs + 2 * get_global_id(0);
    T x = pair[0], y = pair[1];
    VECTOR(2) both; // for second results
    pair[0] = EXPRESSION;
}
