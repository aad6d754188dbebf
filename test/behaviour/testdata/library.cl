// Built-in functions whose instructions in SPIR-V differ from them in name, signs or operands. Each item
// writes what it gets, and that must be the same from source and from SPIR-V.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

#define WORDS_EACH 256
#define BEGIN global int *next = out + WORDS_EACH * get_global_linear_id(); int a = in[2 * get_global_linear_id()], b = in[2 * get_global_linear_id() + 1]
#define PUT(...) *next++ = (__VA_ARGS__);
#define REAL(...) PUT(as_int((float)(__VA_ARGS__)))
#define WIDE(...) { long wide = (__VA_ARGS__); PUT(wide ^ wide >> 32) }

#define INTEGERS(T, Narrow)                                                                                         \
    {                                                                                                               \
        T x = (T)a * b, y = b;                                                                                      \
        WIDE(abs(x)) WIDE(abs_diff(x, y)) WIDE(add_sat(x, y)) WIDE(sub_sat(x, y)) WIDE(hadd(x, y)) WIDE(rhadd(x, y)) \
        WIDE(clamp(x, (T)3, (T)90)) WIDE(min(x, y)) WIDE(max(x, y)) WIDE(mul_hi(x, y)) WIDE(mad_hi(x, y, x))        \
        WIDE(mad_sat(x, y, x)) WIDE(clz(x)) WIDE(ctz(x)) WIDE(popcount(x)) WIDE(rotate(x, y)) WIDE(bitselect(x, y, (T)a)) \
        WIDE(select((T##2)x, (T##2)y, (T##2)(x, y)).y) WIDE(shuffle((T##2)(x, y), as_##Narrow##2((T##2)(y, x))).x)  \
        WIDE(convert_char_sat(x)) WIDE(convert_ushort_sat(x)) REAL(convert_float_rtp(x)) REAL(convert_float(x))     \
    }

kernel void integers(global int *out, global const int *in)
{
    BEGIN;
    INTEGERS(char, uchar) INTEGERS(ushort, ushort) INTEGERS(int, uint) INTEGERS(uint, uint) INTEGERS(long, ulong)
    PUT(upsample((short)a, (ushort)b)) PUT(upsample((uchar)a, (uchar)b)) PUT(mul24(a >> 20, b >> 20)) PUT(mad24((uint)a >> 9, (uint)b >> 9, 1u))
    PUT(any((int4)(a, b, 1, 1))) PUT(all((int2)(a, b))) PUT(a / (b | 256) + a % (b | 256)) PUT(vload3(1, in).z)
}

#define REALS(T, U)                                                                                                \
    {                                                                                                              \
        T x = a / 0x1p28f, y = b / 0x1p27f, part;                                                                  \
        T##4 v = {x, y, -x, 0}, parts;                                                                             \
        int count;                                                                                                 \
        int4 counts;                                                                                               \
        REAL(clamp(x, (T)0, (T)1)) REAL(max(x, y)) REAL(fmin(v, y).x) REAL(mix(v, v.wzyx, x).y) REAL(step(x, v).y) \
        REAL(fract(x, &part)) REAL(part) REAL(modf(v, &parts).y) REAL(parts.y) REAL(frexp(x, &count)) PUT(count)   \
        REAL(remquo(v, (T##4)y, &counts).x) PUT(counts.x) REAL(ldexp(v, a & 3).y) REAL(pown(x, b & 3)) PUT(ilogb(y)) \
        REAL(fmod(x, y)) REAL(dot(v, v)) REAL(length(v.xy)) REAL(cross(v, v.yzxw).z) REAL(mad(x, y, x)) REAL(x * y + y) \
        PUT(isnan(nan((U)a))) PUT(isinf(v / v.w).x) PUT(isfinite(x)) PUT(isnormal(v).w) PUT(signbit(v).z) PUT(signbit(x)) \
        PUT(islessgreater(x, y)) PUT(isnotequal(v, v / v.w).w) PUT(isordered(v / v.w, v).w) PUT(isunordered(x, y)) \
        PUT(convert_int_rtn(x)) PUT(convert_uchar_sat_rte(30 * y)) REAL(convert_half_rtz(y))                       \
    }

kernel void reals(global int *out, global const int *in)
{
    BEGIN;
    REALS(half, ushort) REALS(float, uint) REALS(double, ulong)
    float4 v = {a / 0x1p20f, b / 0x1p20f, 3, 4};
    vstore_half_rtp(v.x, 1, (global half *)next++);
    vstorea_half3_rtn(v.xyz, 1, (global half *)next);
    v.xyz = vloada_half3(1, (global half *)next) + vload_half(5, (global half *)next);
    next += 4;
    REAL(v.y) REAL(half_divide(v.x, v.z))
}

#define COLLECTIVES(group, T) \
    REAL(group##_reduce_add((T)(a >> 12))) REAL(group##_scan_inclusive_min((T)a)) REAL(group##_scan_exclusive_max((T)b))

kernel void groups(global int *out, global const int *in)
{
    BEGIN;
    PUT(get_work_dim()) PUT(get_local_linear_id()) PUT(get_sub_group_size()) PUT(get_max_sub_group_size()) PUT(get_sub_group_id())
    PUT(get_num_sub_groups()) PUT(get_enqueued_num_sub_groups()) PUT(get_sub_group_local_id())
    for (int d = 0; d < 3; d++) {
        PUT(get_global_size(d)) PUT(get_global_id(d)) PUT(get_global_offset(d)) PUT(get_local_size(d)) PUT(get_enqueued_local_size(d))
        PUT(get_local_id(d)) PUT(get_num_groups(d)) PUT(get_group_id(d))
    }
    COLLECTIVES(work_group, int) COLLECTIVES(work_group, ulong) COLLECTIVES(sub_group, uint) COLLECTIVES(sub_group, double)
    PUT(work_group_broadcast(a, 1, 1)) PUT(sub_group_broadcast(b, 0)) PUT(!work_group_all(a > -2000000000)) PUT(!sub_group_any(b > 2000000000))

    local int copied[4];
    event_t copy = async_work_group_strided_copy(copied, in, 4, 3, 0);
    wait_group_events(1, &copy);
    const int *somewhere = a & 1 ? (const int *)copied : (const int *)in;
    PUT(somewhere[2]) PUT(to_local(somewhere) != 0) PUT(to_global(somewhere) != 0) PUT(get_fence(somewhere))

    global atomic_int *own = (global atomic_int *)next++;
    atomic_store_explicit(own, a, memory_order_release, memory_scope_work_group);
    PUT(atomic_fetch_min(own, b)) PUT(atomic_fetch_max((global atomic_uint *)own, b)) PUT(atomic_fetch_xor(own, 5)) PUT(atomic_dec((global int *)own))
    PUT(atomic_compare_exchange_strong(own, &b, 1)) PUT(atomic_compare_exchange_strong(own, &b, 2)) PUT(atomic_exchange(own, a)) PUT(b)
}
