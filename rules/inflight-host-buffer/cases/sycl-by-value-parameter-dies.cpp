#include <sycl/sycl.hpp>

struct Params { float alpha, beta; };
class Gemm {
    sycl::queue q_;
    Params* d_ = sycl::malloc_device<Params>(1, q_);
    sycl::event staged_;
    void stage(Params p) {
        staged_ = q_.memcpy(d_, &p, sizeof p);
    }  // expect: inflight-host-buffer
public:
    void run(float a, float b) {
        stage({a, b});
        staged_.wait();
    }
};
