#define MAX_LENGTH 64

kernel void edit_distance(global const char *first, global const char *second, int length, global int *distances)
{
    int pair = get_global_id(0);
    global const char *a = first + pair * length, *b = second + pair * length;
    int row[MAX_LENGTH + 1];
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 1; i <= length; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= length; j++) {
            int replace = diagonal + (a[i - 1] != b[j - 1]);
            diagonal = row[j];
            row[j] = min(replace, min(row[j], row[j - 1]) + 1);
        }
    }
    distances[pair] = row[length];
}
