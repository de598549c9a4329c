#include <sycl/sycl.hpp>

void shift(sycl::queue& q, int* to, int* counter) {
    int* from = sycl::malloc_device<int>(64, q);
    q.memset(from, 0, 256).wait();
    auto e = q.memcpy(to, from, 256);
    ++*counter;
    e.wait();
    sycl::free(from, q);
}
