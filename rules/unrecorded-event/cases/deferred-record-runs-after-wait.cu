#include <functional>
#include <cuda_runtime.h>

__global__ void grad(float* p) { *p = 1; }
__global__ void apply(float* p) { p[1] -= *p; }
void step(float* p, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t ready;
    cudaEventCreate(&ready);
    std::function<void()> flush = [=] { cudaEventRecord(ready, a); };
    grad<<<1, 1, 0, a>>>(p);
    cudaStreamWaitEvent(b, ready);  // expect: unrecorded-event
    apply<<<1, 1, 0, b>>>(p);
    flush();
    cudaEventDestroy(ready);
}
