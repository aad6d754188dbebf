kernel void source(global const int *values, write_only pipe int out)
{
    int value = values[get_global_id(0)];
    write_pipe(out, &value);
}

kernel void drop_multiples(read_only pipe int in, write_only pipe int out, int factor)
{
    int value;
    if (read_pipe(in, &value) == 0 && value % factor != 0)
        write_pipe(out, &value);
}

kernel void sink(read_only pipe int in, global int *values)
{
    int value;
    if (read_pipe(in, &value) == 0)
        values[get_global_id(0)] = value;
}
