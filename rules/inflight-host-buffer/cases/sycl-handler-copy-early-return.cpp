#include <vector>
#include <sycl/sycl.hpp>

static sycl::event put(sycl::queue& q, int* d, const std::vector<int>& v) {
    return q.submit([&](sycl::handler& h) { h.memcpy(d, v.data(), v.size() * 4); });
}
int mul_mat_id(sycl::queue& q, int* d, int rows, bool dry) {
    std::vector<int> ids(rows, 1);
    sycl::event e = put(q, d, ids);
    if (dry) {
        return 0;  // expect: inflight-host-buffer
    }
    e.wait();
    return rows;
}
