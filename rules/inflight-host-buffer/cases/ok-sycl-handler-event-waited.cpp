#include <sycl/sycl.hpp>

int fetch(sycl::queue& q, const int* d) {
    int h[4];
    auto done = q.submit([&](sycl::handler& cgh) {
        cgh.memcpy(h, d, sizeof h);
    });
    done.wait();
    return h[0];
}
