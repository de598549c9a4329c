#include <cstring>
#include <optional>
#include <vector>
#include <sycl/sycl.hpp>

float copiedQueue(sycl::queue& q, const float* d) {
    std::vector<float> h(4);
    sycl::queue same = q;
    same.memcpy(h.data(), d, 16);
    q.wait();
    return h[0];
}

float listedEvents(sycl::queue& q, const float* d) {
    std::vector<float> h(4);
    std::vector<sycl::event> events{q.memcpy(h.data(), d, 16)};
    for (auto& event : events) event.wait();
    return h[0];
}

float optionalEvent(sycl::queue& q, const float* d) {
    std::vector<float> h(4);
    std::optional<sycl::event> last;
    last = q.memcpy(h.data(), d, 16);
    if (last) last->wait();
    return h[0];
}

// The caller hands back the event of the kernel that depends on the copy.
class Stage {
    std::optional<sycl::queue> queue;
    sycl::event copied, used;
    char staging[64];
    char* target;
public:
    sycl::event put(const char* bytes) {
        used.wait();
        std::memcpy(staging, bytes, 64);
        return copied = queue->memcpy(target, staging, 64);
    }
    void usedBy(sycl::event kernel) { used = kernel; }
};
