void event_chain(unsigned *values, int items, int links)
{
#pragma omp parallel
#pragma omp single
    for (int link = 0; link < links; link++) {
#pragma omp task depend(inout : values[0])
        for (int item = 0; item < items; item++)
            values[item] = values[item] * 3 + link;
    }
}
