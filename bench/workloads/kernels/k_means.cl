kernel void assign(global const float *points, global const float *centres, int features, int count, global int *membership)
{
    int point = get_global_id(0), nearest = 0;
    float least = FLT_MAX;
    for (int centre = 0; centre < count; centre++) {
        float distance = 0;
        for (int f = 0; f < features; f++) {
            float difference = points[point * features + f] - centres[centre * features + f];
            distance += difference * difference;
        }
        if (distance < least) {
            least = distance;
            nearest = centre;
        }
    }
    membership[point] = nearest;
}
