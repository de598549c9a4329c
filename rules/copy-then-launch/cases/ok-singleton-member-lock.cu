#include <mutex>
#include <cuda_runtime.h>

__constant__ float c_rope[8];
__global__ void rope(float* q) { q[threadIdx.x] *= c_rope[threadIdx.x % 8]; }
class Backend {
    Backend() { cudaStreamCreate(&s_); }
    std::mutex m_;
    cudaStream_t s_;
public:
    static Backend& get() { static Backend b; return b; }
    void run(const float* f, float* q) {
        std::lock_guard<std::mutex> g(m_);
        cudaMemcpyToSymbolAsync(c_rope, f, 32, 0, cudaMemcpyHostToDevice, s_);
        rope<<<1, 64, 0, s_>>>(q);
    }
};
void rope(const float* f, float* q) { Backend::get().run(f, q); }
