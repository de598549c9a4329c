#include <vector>
#include <sycl/sycl.hpp>

static sycl::queue makeQueue() {
    sycl::property_list props{sycl::property::queue::in_order{}};
    return sycl::queue(sycl::default_selector_v, props);
}
class Planes {
    sycl::queue q_ = makeQueue();
public:
    void clear(char* y, char* uv) {
        std::vector<char> luma(64, 16), chroma(32, 127);
        q_.memcpy(y, luma.data(), 64);
        auto last = q_.memcpy(uv, chroma.data(), 32);
        last.wait();
    }
};
