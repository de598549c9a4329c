#include <vector>
#include <memory>
#include <sycl/sycl.hpp>

void upload(sycl::queue& q, int* d, int n) {
    auto host = std::make_shared<std::vector<int>>(n);
    for (int i = 0; i < n; ++i) {
        (*host)[i] = i;
    }
    sycl::event copied = q.memcpy(d, host->data(), n * sizeof(int));
    // The task holds a reference until the copy has ended.
    q.submit([&](sycl::handler& h) {
        h.depends_on(copied);
        h.host_task([host] {});
    });
}
