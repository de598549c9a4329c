#include <cuda_runtime.h>

__global__ void fwd(float* p) { *p = 1; }
__global__ void bwd(float* p) { p[1] = *p; }
template <class F> struct Finally { F f; ~Finally() { f(); } };
template <class F> Finally<F> finally(F f) { return {f}; }
void train(float* p, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    {
        auto mark = finally([&] { cudaEventRecord(e, a); });
        fwd<<<1, 1, 0, a>>>(p);
    }
    cudaStreamWaitEvent(b, e);
    bwd<<<1, 1, 0, b>>>(p);
}
