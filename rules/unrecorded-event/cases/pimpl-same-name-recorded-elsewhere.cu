#include <memory>
#include <cuda_runtime.h>

__global__ void pack(float* p) { *p = 1; }
__global__ void use(float* p) { p[1] = *p; }
class Timer {
    cudaEvent_t done_;
public:
    Timer() { cudaEventCreate(&done_); }
    void stop(cudaStream_t s) { cudaEventRecord(done_, s); }
};
class Halo {
    struct Impl { cudaEvent_t done_; cudaStream_t comm; Timer timer; };
    std::unique_ptr<Impl> d = std::make_unique<Impl>();
public:
    Halo() { cudaEventCreate(&d->done_); cudaStreamCreate(&d->comm); }
    void exchange(float* p, cudaStream_t s) {
        pack<<<1, 1, 0, d->comm>>>(p);
        d->timer.stop(d->comm);
        cudaStreamWaitEvent(s, d->done_);  // expect: unrecorded-event
        use<<<1, 1, 0, s>>>(p);
    }
};
