#include <sycl/sycl.hpp>
#include <vector>

void send(sycl::queue& q, int* d, bool reset) {
    if (reset) {
        std::vector<int> zeros(64);
        q.memcpy(d, zeros.data(), 256);
    }  // expect: inflight-host-buffer
    q.wait();
}
