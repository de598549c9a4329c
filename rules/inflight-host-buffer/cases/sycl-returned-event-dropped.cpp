#include <sycl/sycl.hpp>

template <class T> static sycl::event put(sycl::queue& q, T* d, const T* h, size_t n) {
    return q.memcpy(d, h, n * sizeof(T));
}
void send(sycl::queue& q, float* d) {
    float* h = sycl::malloc_host<float>(64, q);
    put(q, d, h, 64);
    sycl::free(h, q);  // expect: inflight-host-buffer
}
