void fan_out(int *out, int unused, int parents)
{
    (void)unused;
#pragma omp parallel for
    for (int parent = 0; parent < parents; parent++) {
#pragma omp task
        for (int item = 0; item < 1 + parent % 32; item++)
            out[parent] += item + 1;
    }
}
