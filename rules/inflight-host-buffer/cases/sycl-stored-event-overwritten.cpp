#include <sycl/sycl.hpp>

class Link {
    sycl::queue q_;
    sycl::event last_;
public:
    void send(int* d, int* a, int* b) {
        last_ = q_.memcpy(d, a, 256);
        last_ = q_.memcpy(d + 64, b, 256);
        last_.wait();
        a[0] = 0;  // expect: inflight-host-buffer
        q_.wait();
    }
};
