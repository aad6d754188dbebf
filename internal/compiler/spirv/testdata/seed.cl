// A little of each part of the reader, for the fuzzer to damage.
typedef struct { int a; float4 b; char c[3]; } Mixed;
global int counter = 3, *global place = &counter;
constant sampler_t linear = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP;

kernel void children(global float4 *out, Mixed mixed, queue_t queue)
{
    clk_event_t event = create_user_event();
    size_t sizes[2] = {4, get_global_id(0)};
    enqueue_kernel(queue, 0, ndrange_2D(sizes), 1, &event, &event, ^(local void *shared) { out->x = mixed.a; }, 12u);
    *place = get_kernel_sub_group_count_for_ndrange(ndrange_1D(4, 2), ^{ counter = 2; }) + enqueue_marker(queue, 1, &event, &event);
    capture_event_profiling_info(event, CLK_PROFILING_COMMAND_EXEC_TIME, out);
}

__attribute__((reqd_work_group_size(4, 1, 1), vec_type_hint(uint4)))
kernel void handles(global float4 *out, read_only pipe Mixed packets, read_only image2d_t in, write_only image2d_array_depth_t depths)
{
    Mixed mixed;
    reserve_id_t reservation = work_group_reserve_read_pipe(packets, 2);
    if (is_valid_reserve_id(reservation))
        read_pipe(packets, reservation, get_pipe_num_packets(packets), &mixed);
    *out = read_imagef(in, linear, mixed.b.xy) * get_image_array_size(depths) + get_image_channel_order(in);
    write_imagef(depths, (int4)mixed.a, out->y);
}

kernel void numbers(global const int *restrict in, global half *halves, global atomic_int *total)
{
    local int shared[4];
    event_t copy = async_work_group_copy(shared, in, 4, 0);
    wait_group_events(1, &copy);
    float4 x = vload_half4(0, halves), whole;
    for (int i = 0; i < *in; i++)
        switch (in[i]) {
        case 1: x = fract(x, &whole) + whole.wzyx; break;
        case 7: x.y = dot(x, x) + any(isnan(x)); break;
        default: x[i] = convert_uchar_sat_rtp(x.z) << i;
        }
    int expected = work_group_scan_inclusive_max(*shared) + work_group_broadcast(*in, 1, 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_compare_exchange_strong(total, &expected, atomic_fetch_add(total, to_global((const void *)in) != 0));
    vstore_half4_rtz(x, 0, halves);
    printf("%v4hlf %d", x, expected);
}
