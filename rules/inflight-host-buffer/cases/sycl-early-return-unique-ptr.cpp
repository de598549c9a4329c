#include <sycl/sycl.hpp>
#include <memory>

int send(sycl::queue& q, int* d, bool cancelled) {
    auto h = std::make_unique<int[]>(64);
    sycl::event e = q.memcpy(d, h.get(), 256);
    if (cancelled) return -1;  // expect: inflight-host-buffer
    e.wait();
    return 0;
}
