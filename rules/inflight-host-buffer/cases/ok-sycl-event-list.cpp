#include <sycl/sycl.hpp>
#include <vector>

void send(int* d, int n) {
    sycl::queue q;
    std::vector<int> h(n * 64);
    std::vector<sycl::event> events;
    for (int i = 0; i < n; ++i) events.push_back(q.memcpy(d + i * 64, h.data() + i * 64, 256));
    sycl::event::wait(events);
}
