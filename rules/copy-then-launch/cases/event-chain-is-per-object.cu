#include <mutex>
#include <cuda_runtime.h>

__constant__ float c_dt;
__global__ void advance(float* x) { *x += c_dt; }
static std::mutex m;
class Integrator {
    cudaStream_t s_;
    cudaEvent_t last_;
public:
    Integrator() { cudaStreamCreate(&s_); cudaEventCreate(&last_); }
    void step(float dt, float* x);
};
void Integrator::step(float dt, float* x) {
    std::lock_guard<std::mutex> g(m);
    cudaEventSynchronize(last_);
    cudaMemcpyToSymbolAsync(c_dt, &dt, 4, 0, cudaMemcpyHostToDevice, s_);  // expect: copy-then-launch
    advance<<<1, 1, 0, s_>>>(x);
    cudaEventRecord(last_, s_);
}
