static void branch(int *out, int node, int depth)
{
    if (depth == 0) {
        out[node] += 1;
        return;
    }
#pragma omp task
    for (int item = 0; item < 8; item++)
        branch(out, node * 8 + item, depth - 1);
}

void tree(int *out, int depth)
{
#pragma omp parallel
#pragma omp single
    branch(out, 0, depth);
}
