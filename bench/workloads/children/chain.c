// A runtime may run a task on its creator's stack, so only this many links descend from one another.
enum { MAX_NESTING = 1000 };

static void launch_links(int *out, int count)
{
#pragma omp task
    {
        *out += 1;
        if (count > 1)
            launch_links(out, count - 1);
    }
}

void chain(int *out, int length)
{
    *out += 1;
#pragma omp parallel
#pragma omp single
    for (int left = length; left > 0; left -= MAX_NESTING) {
#pragma omp taskgroup
        launch_links(out, left < MAX_NESTING ? left : MAX_NESTING);
    }
}
