// Replaces each x by EXPRESSION, in type T.
kernel void apply(global T *pairs)
{
    global T *pair = pairs + 2 * get_global_id(0);
    T x = pair[0], y = pair[1];
    pair[0] = EXPRESSION;
}
