#include <sycl/sycl.hpp>

class Link {
    sycl::queue q_;
    sycl::event last_;
public:
    Link() : q_(sycl::default_selector_v, sycl::property_list{sycl::property::queue::in_order()}) {}
    void send(int* d, int* a, int* b) {
        last_ = q_.memcpy(d, a, 256);
        last_ = q_.memcpy(d + 64, b, 256);
        last_.wait();
        a[0] = 0;
    }
};
