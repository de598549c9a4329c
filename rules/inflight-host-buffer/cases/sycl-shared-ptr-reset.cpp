#include <sycl/sycl.hpp>
#include <memory>
#include <vector>

void send(sycl::queue& q, int* d) {
    auto h = std::make_shared<std::vector<int>>(64);
    q.memcpy(d, h->data(), 256);
    h.reset();  // expect: inflight-host-buffer
    q.wait();
}
