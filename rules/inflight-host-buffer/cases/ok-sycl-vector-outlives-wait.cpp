#include <sycl/sycl.hpp>
#include <vector>
#define CHECKED(x) [&] { try { x; return 0; } catch (sycl::exception&) { return 1; } }()

void send(sycl::queue* q, int* d, bool reset) {
    std::vector<int> zeros(64);
    if (reset) {
        auto& view = zeros;
        q->memcpy(d, view.data(), 256);
    }
    CHECKED(q->wait_and_throw());
}
