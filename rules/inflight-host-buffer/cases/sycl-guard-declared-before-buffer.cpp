#include <vector>
#include <sycl/sycl.hpp>

struct Drain {
    sycl::queue& q;
    ~Drain() { q.wait(); }
};
void setOffsets(sycl::queue& q, int* d, int n) {
    // The vector is destroyed before the guard waits.
    Drain drain{q};
    std::vector<int> offsets(n);
    for (int i = 0; i < n; ++i) {
        offsets[i] = i * 8;
    }
    q.copy(offsets.data(), d, n);
}  // expect: inflight-host-buffer
