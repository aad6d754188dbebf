kernel void search(global const char *text, constant char *patterns, int count, int length, global int *matches)
{
    int place = get_global_id(0);
    for (int p = 0; p < count; p++) {
        int i = 0;
        while (i < length && text[place + i] == patterns[p * length + i])
            i++;
        if (i == length)
            atomic_inc(&matches[p]);
    }
}
