#include <sycl/sycl.hpp>

int fetch(const int* d) {
    sycl::queue q{sycl::property::queue::in_order{}};
    int h[4];
    q.submit([&](sycl::handler& cgh) { cgh.memcpy(h, d, sizeof h); });
    int first = h[0];  // expect: inflight-host-buffer
    q.wait();
    return first;
}
