#include <cuda_runtime.h>

__device__ unsigned g_found;
__global__ void detect(const float* p) { if (p[threadIdx.x] > 0) atomicAdd(&g_found, 1); }
static bool counter(void** out) { return cudaGetSymbolAddress(out, g_found) == cudaSuccess; }
class Fast {
    void* count_ = nullptr;
public:
    Fast() { counter(&count_); }
    unsigned run(const float* p, cudaStream_t s);
};
unsigned Fast::run(const float* p, cudaStream_t s) {
    unsigned n;
    cudaMemsetAsync(count_, 0, 4, s);  // expect: copy-then-launch
    detect<<<1, 64, 0, s>>>(p);
    cudaMemcpyAsync(&n, count_, 4, cudaMemcpyDeviceToHost, s);
    cudaStreamSynchronize(s);
    return n;
}
