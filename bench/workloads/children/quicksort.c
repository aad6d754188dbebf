// The steps of examples/quicksort.cl, so that both sorts make the same splits.

enum { SHORT_RUN = 32 };

static void insertion_sort(int *keys, unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        int key = keys[i];
        unsigned place = i;
        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static unsigned partition(int *keys, unsigned count)
{
    int pivot = keys[(count - 1) / 2];
    for (unsigned left = 0, right = count - 1;; left++, right--) {
        while (keys[left] < pivot)
            left++;
        while (keys[right] > pivot)
            right--;
        if (left >= right)
            return right + 1;
        int key = keys[left];
        keys[left] = keys[right];
        keys[right] = key;
    }
}

static void sort(int *keys, unsigned count)
{
    if (count <= SHORT_RUN) {
        insertion_sort(keys, count);
        return;
    }
    unsigned split = partition(keys, count);
#pragma omp task
    sort(keys, split);
#pragma omp task
    sort(keys + split, count - split);
}

void quicksort(int *keys, unsigned count)
{
#pragma omp parallel
#pragma omp single
    sort(keys, count);
}
