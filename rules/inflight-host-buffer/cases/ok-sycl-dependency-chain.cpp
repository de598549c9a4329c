#include <sycl/sycl.hpp>

void send(int* d) {
    sycl::queue q;
    int a[4] = {}, b[4] = {};
    auto first = q.memcpy(d, a, sizeof a);
    q.submit([&](sycl::handler& h) {
        h.depends_on(first);
        h.memcpy(d + 4, b, sizeof b);
    }).wait();
    a[0] = 1;
}
