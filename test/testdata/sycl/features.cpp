// What ordinary SYCL programs use. It prints each check that fails. Arguments choose among the parts.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdio>
#include <numeric>
#include <string>
#include <sycl/sycl.hpp>
#include <vector>

using namespace sycl;

static int failures;
#define CHECK(condition) ((condition) ? 0 : (failures++, std::printf("line %d: %s is false\n", __LINE__, #condition)))

constexpr int count = 1024, group_size = 64;
static const nd_range<1> groups{count, group_size};

// DPC++ 2025.3 miscompiles this loop if it may optimise it.
template <class T, class Want> [[clang::optnone]] static bool each_is(const T *got, Want want, int length = count) {
    for (int i = 0; i < length; i++)
        if (!(std::abs(double(got[i]) - double(want(i))) <= (std::is_integral_v<T> ? 0 : 1e-4 * (1 + std::abs(double(want(i))))))) {
            std::printf("element %d is %g, not %g\n", i, double(got[i]), double(want(i)));
            return false;
        }
    return true;
}

static void buffers(queue &q, int *) {
    std::vector<int> in(count), out(count);
    std::iota(in.begin(), in.end(), 0);
    {
        buffer<int, 2> a(in.data(), range{16, 64}), b(out.data(), range{64, 16});
        q.submit([&](handler &h) {
            accessor from(a, h, read_only);
            accessor to(b, h, write_only, no_init);
            h.parallel_for(a.get_range(), [=](item<2> i) { to[i[1]][i[0]] = from[i]; });
        });
        q.submit([&](handler &h) { h.fill(accessor(b, h, range{1, 16}, id{63, 0}), -1); });
    }
    CHECK(each_is(out.data(), [](int i) { return i >= 63 * 16 ? -1 : i % 16 * 64 + i / 16; }));
}

static void pointers(queue &q, int *out) {
    struct node {
        node *next;
        int value;
    };
    int *on_device = malloc_device<int>(count, q);
    node *list = malloc_host<node>(3, q);
    for (int i = 0; i < 3; i++) list[i] = {i < 2 ? &list[i + 1] : nullptr, 10 << i};
    event added = q.parallel_for(range{count - 3}, q.fill(on_device, 5, count), [=](id<1> i) {
        for (node *n = list; n; n = n->next) on_device[i] += n->value * int(i);
    });
    q.memset(out, 0, sizeof *out, q.copy(on_device, out, count, {added, q.prefetch(out, count)})).wait();
    CHECK(each_is(out, [](int i) { return i == 0 ? 0 : i < count - 3 ? 5 + 70 * i : 5; }));
    CHECK(get_pointer_type(on_device + 1, q.get_context()) == usm::alloc::device);
    free(on_device, q), free(list, q);
}

static void local_memory(queue &q, int *out) {
    q.submit([&](handler &h) {
         local_accessor<int> tile(group_size, h);
         h.parallel_for(groups, [=](nd_item<1> i) {
             tile[i.get_local_id()] = i.get_global_id(0);
             group_barrier(i.get_group());
             out[i.get_global_id()] = tile[group_size - 1 - i.get_local_id(0)];
         });
     }).wait();
    CHECK(each_is(out, [](int i) { return i ^ (group_size - 1); }));
}

static void hierarchy(queue &q, int *out) {
    q.submit([&](handler &h) {
         h.parallel_for_work_group(range{count / group_size}, range{group_size}, [=](group<1> g) {
             int tile[group_size], base = 1000 * g.get_group_id(0);
             g.parallel_for_work_item([&](h_item<1> i) { tile[i.get_local_id(0)] = base + i.get_local_id(0); });
             g.parallel_for_work_item([&](h_item<1> i) { out[i.get_global_id(0)] = tile[i.get_local_id(0) ^ 1]; });
         });
     }).wait();
    CHECK(each_is(out, [](int i) { return i / group_size * 1000 + (i % group_size ^ 1); }));
}

static void sub_groups(queue &q, int *out) {
    q.parallel_for(groups, [=](nd_item<1> i) [[sycl::reqd_sub_group_size(8)]] {
         sub_group g = i.get_sub_group();
         int id = i.get_global_id(0), lane = g.get_local_linear_id(), left = shift_group_left(g, id, 2), right = shift_group_right(g, id, 1);
         out[id] = reduce_over_group(g, id, plus<>()) + 3 * exclusive_scan_over_group(g, 1, plus<>()) + 5 * group_broadcast(g, id, 3) +
                   7 * permute_group_by_xor(g, id, 5) + 11 * int(select_from_group(g, double(id), 7 - lane)) + (lane < 6 ? left : 0) +
                   (lane > 0 ? right : 0) + any_of_group(g, id == 9) + reduce_over_group(g, 1 << lane, bit_or<>());
     }).wait();
    CHECK(each_is(out, [](int i) {
        int lane = i % 8, first = i - lane, shifted = (lane < 6) * (i + 2) + (lane > 0) * (i - 1);
        return 8 * first + 28 + 3 * lane + 5 * (first + 3) + 7 * (i ^ 5) + 11 * (i ^ 7) + shifted + (first == 8) + 255;
    }));
}

static void collectives(queue &q, int *out) {
    q.parallel_for(groups, [=](nd_item<1> i) {
         int id = i.get_global_id(0);
         group g = i.get_group();
         out[id] = reduce_over_group(g, id, maximum<>()) + inclusive_scan_over_group(g, 2, plus<>()) + group_broadcast(g, id, 1) + all_of_group(g, id > 0) +
                   reduce_over_group(g, id % 16 ? 1 : 2, multiplies<>());
     }).wait();
    CHECK(each_is(out, [](int i) { return (i | 63) + 2 * (i % 64 + 1) + (i & ~63) + 1 + (i >= 64) + 16; }));
}

static void reductions(queue &q, int *out) {
    constexpr int items = 100003;
    double *sum = malloc_shared<double>(1, q);
    *sum = out[0] = out[1] = out[2] = 0;
    q.parallel_for(range{items}, reduction(sum, plus<>()), [=](id<1> i, auto &total) { total += double(i[0]); }).wait();
    CHECK(*sum == 0.5 * items * (items - 1));
    q.parallel_for(groups, reduction(out, maximum<>()), reduction(out + 1, bit_xor<>()), [=](nd_item<1> i, auto &largest, auto &parity) {
         largest.combine(i.get_global_id(0) * 7 % 1000), parity ^= int(i.get_global_id(0) == 77);
     }).wait();
    q.parallel_for(range{items}, reduction(out + 2, 0, [](int a, int b) { return (a + b) % 1000; }), [=](id<1>, auto &rest) { rest.combine(1); }).wait();
    CHECK(out[0] == 999 && out[1] == 1 && out[2] == items % 1000);
    free(sum, q);
}

template <class T> using relaxed = atomic_ref<T, memory_order::relaxed, memory_scope::device>;

static void atomics(queue &q, int *out) {
    float *sum = malloc_shared<float>(1, q);
    *sum = out[0] = out[1] = 0;
    q.parallel_for(range{count}, [=](id<1> i) {
         relaxed<float>{*sum} += 0.5f;
         relaxed<int>(out[0]).fetch_max(i[0]);
         for (int seen = 0; !relaxed<int>(out[1]).compare_exchange_strong(seen, seen + 2);) {}
         atomic_fence(memory_order::acq_rel, memory_scope::device);
     }).wait();
    CHECK(*sum == count / 2 && out[0] == count - 1 && out[1] == 2 * count);
    free(sum, q);
}

static void mathematics(queue &q, int *) {
    float *out = malloc_shared<float>(count, q);
    q.parallel_for(range{count}, [=](id<1> i) {
         float x = i[0] / 256.f;
         float4 v = float4(x, 1, 2, 3).swizzle<3, 2, 1, 0>();
         out[i] = sycl::sin(x) + std::exp(x) + std::log(1.0 + x) + dot(v, v) + float(half(i[0] % 8) * half(0.5f)) + std::abs(std::complex(x, 1.f) * std::complex(0.f, 2.f)) +
                  popcount(unsigned(i[0])) + sycl::clamp(x, 1.f, 2.f) + v.convert<int, rounding_mode::rtp>().w();
     }).wait();
    CHECK(each_is(out, [](int i) {
        double x = i / 256.;
        return std::sin(x) + std::exp(x) + std::log(1 + x) + x * x + 14 + i % 8 * 0.5 + 2 * std::hypot(x, 1) + __builtin_popcount(i) + std::clamp(x, 1., 2.) + std::ceil(x);
    }));
    free(out, q);
}

struct line {
    int slope;
    float offset;
};
constexpr specialization_id<line> chosen_line(line{1, 0});

static void specialization(queue &q, int *out) {
    for (int slope : {3, 4}) {
        q.submit([&](handler &h) {
             h.set_specialization_constant<chosen_line>({slope, 9});
             h.parallel_for(range{count}, [=](item<1> i, kernel_handler k) {
                 line l = k.get_specialization_constant<chosen_line>();
                 out[i] = l.slope * int(i) + l.offset;
             });
         }).wait();
        CHECK(each_is(out, [=](int i) { return slope * i + 9; }));
    }
}

static void tasks(queue &q, int *out) {
    queue timed(q.get_context(), q.get_device(), {property::queue::in_order(), property::queue::enable_profiling()});
    event first = timed.single_task([=] { *out = 1; });
    timed.submit([&](handler &h) { h.host_task([=] { *out *= 10; }); });
    timed.submit([&](handler &h) {
        stream text(256, 64, h);
        h.single_task([=] { text << "stream " << *out + 2 << ' ' << 1.5f << endl; });
    });
    timed.wait();
    CHECK(first.get_profiling_info<info::event_profiling::command_end>() > first.get_profiling_info<info::event_profiling::command_submit>());
}

static void local_objects(queue &q, int *out) {
    int *in = malloc_shared<int>(count, q);
    std::iota(in, in + count, 0);
    q.parallel_for(groups, [=](nd_item<1> i) {
         auto tile = ext::oneapi::group_local_memory<int[group_size]>(i.get_group());
         auto source = address_space_cast<access::address_space::global_space, access::decorated::yes>(in + i.get_group(0) * group_size);
         i.wait_for(i.async_work_group_copy(address_space_cast<access::address_space::local_space, access::decorated::yes>(&(*tile)[0]), source, group_size));
         out[i.get_global_id()] = (*tile)[i.get_local_id(0) ^ 3] + joint_reduce(i.get_group(), in, in + 100, plus<>());
     }).wait();
    CHECK(each_is(out, [](int i) { return (i ^ 3) + 4950; }));
    free(in, q);
}

static void ballots(queue &q, int *out) {
    q.parallel_for(groups, [=](nd_item<1> i) [[sycl::reqd_sub_group_size(16)]] {
         ext::oneapi::group_ballot(i.get_sub_group(), i.get_local_id(0) % 4 == 1).extract_bits(out[i.get_global_id()]);
     }).wait();
    CHECK(each_is(out, [](int) { return 0x2222; }));
}

static void short_floats(queue &q, int *out) {
    q.parallel_for(range{count}, [=](id<1> i) { out[i] = float(ext::oneapi::bfloat16(float(i[0] % 64)) * ext::oneapi::bfloat16(2.f)); }).wait();
    CHECK(each_is(out, [](int i) { return i % 64 * 2; }));
}

static void printing(queue &q, int *out) {
    *out = 7;
    q.single_task([=] {
         assert(*out == 7);
         ext::oneapi::experimental::printf("printf %d %s %.1f\n", *out, "and", 2.5);
     }).wait();
}

int main(int argc, char **argv) {
    queue q(cpu_selector_v);
    std::printf("%s\n", q.get_device().get_platform().get_info<info::platform::name>().c_str());
    int *out = malloc_shared<int>(count, q);
#define RUN(part) if (argc == 1 || std::count(argv, argv + argc, std::string(#part))) part(q, out)
    RUN(buffers);
    RUN(pointers);
    RUN(local_memory);
    RUN(hierarchy);
    RUN(sub_groups);
    RUN(collectives);
    RUN(reductions);
    RUN(atomics);
    RUN(mathematics);
    RUN(specialization);
    RUN(local_objects);
    RUN(ballots);
    RUN(short_floats);
    RUN(tasks);
    RUN(printing);
    free(out, q);
    return failures > 0;
}
