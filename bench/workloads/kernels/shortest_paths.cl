kernel void relax(global int *distance, int n, int via)
{
    int to = get_global_id(0), from = get_global_id(1);
    int detour = distance[from * n + via] + distance[via * n + to];
    if (detour < distance[from * n + to])
        distance[from * n + to] = detour;
}
