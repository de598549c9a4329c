#include <vector>
#include <functional>
#include <cuda_runtime.h>

__global__ void grad(float* p) { *p = 1; }
__global__ void apply(float* p) { p[1] -= *p; }
class Reducer {
    cudaEvent_t ready_;
    std::vector<std::function<void(cudaStream_t)>> hooks_;
public:
    Reducer() {
        cudaEventCreate(&ready_);
        hooks_.emplace_back([this](cudaStream_t s) { cudaEventRecord(ready_, s); });
    }
    void step(float* p, cudaStream_t a, cudaStream_t b) {
        grad<<<1, 1, 0, a>>>(p);
        hooks_.front()(a);
        cudaStreamWaitEvent(b, ready_);
        apply<<<1, 1, 0, b>>>(p);
    }
};
