// Computes pi with a reduction in SYCL. docs/sycl.md says how to build and run it.
#include <cstdio>
#include <sycl/sycl.hpp>

int main() {
    constexpr size_t steps = 1 << 24;
    sycl::queue queue(sycl::cpu_selector_v);
    double *pi = sycl::malloc_shared<double>(1, queue);
    *pi = 0;
    queue.parallel_for(sycl::range(steps), sycl::reduction(pi, sycl::plus<>()), [](sycl::id<1> i, auto &sum) {
        double x = (i[0] + 0.5) / steps;
        sum += 4 / (1 + x * x) / steps;
    }).wait();
    std::printf("%.9f on %s\n", *pi, queue.get_device().get_platform().get_info<sycl::info::platform::name>().c_str());
    sycl::free(pi, queue);
}
