#include <memory>
#include <sycl/sycl.hpp>

class Space {
    sycl::queue q_{sycl::property::queue::in_order{}};
public:
    void fence() { q_.ext_oneapi_submit_barrier(); }
    void drain() { q_.wait(); }
    template <class T> void copy(T* to, const T* from, size_t n) { q_.memcpy(to, from, n * sizeof(T)); }
};
void init(Space& space, double* d) {
    auto mirror = std::make_unique<double[]>(64);
    space.copy(d, mirror.get(), 64);
    space.fence();
    mirror.reset();  // expect: inflight-host-buffer
    space.drain();
}
