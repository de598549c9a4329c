#include <utility>
#include <cuda_runtime.h>

__global__ void produce(float* p) { *p = 1; }
__global__ void consume(float* p) { p[1] = *p; }
class Frames {
    cudaEvent_t front_, back_;
public:
    Frames() { cudaEventCreate(&front_); cudaEventCreate(&back_); }
    void next(float* p, cudaStream_t a, cudaStream_t b) {
        produce<<<1, 1, 0, a>>>(p);
        cudaEventRecord(back_, a);
        std::swap(front_, back_);
        cudaStreamWaitEvent(b, front_);
        consume<<<1, 1, 0, b>>>(p);
    }
};
