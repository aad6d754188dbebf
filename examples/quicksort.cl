// Quicksort, in which each partition launches a kernel for each of its two sides.
//
//     brood run examples/quicksort.cl keys=31,41,59,26,53,58,97,93,23,84 count=10 -D SHORT_RUN=1

// A run of at most this many keys is sorted with no more launches.
#ifndef SHORT_RUN
#define SHORT_RUN 32
#endif

void insertion_sort(global int *keys, uint count) {
    for (uint i = 1; i < count; i++) {
        int key = keys[i];
        uint place = i;
        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

// Returns a split with keys on both sides, where none before it is greater than any after it.
uint partition(global int *keys, uint count) {
    int pivot = keys[(count - 1) / 2];
    for (uint left = 0, right = count - 1;; left++, right--) {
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

void sort_later(global int *keys, uint count);

// One work-item starts it all.
kernel void quicksort(global int *keys, uint count) {
    if (count <= SHORT_RUN) {
        insertion_sort(keys, count);
        return;
    }
    uint split = partition(keys, count);
    sort_later(keys, split);
    sort_later(keys + split, count - split);
}

// The block captures the pointer and the count. The child waits for its parent, so that it sees
// the partitioned keys. If the queue is full, the keys are sorted here, slowly but surely.
void sort_later(global int *keys, uint count) {
    if (enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1),
                       ^{ quicksort(keys, count); }) != CLK_SUCCESS)
        insertion_sort(keys, count);
}
