#include <mutex>
#include <cuda_runtime.h>

__constant__ float c_eps;
__global__ void normK(float* x) { *x /= *x + c_eps; }
static cudaStream_t current() {
    static thread_local cudaStream_t s = nullptr;
    if (!s) cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    return s;
}
void layer_norm(float eps, float* x) {
    static std::mutex m;
    std::scoped_lock g(m);
    cudaMemcpyToSymbolAsync(c_eps, &eps, 4, 0, cudaMemcpyHostToDevice, current());  // expect: copy-then-launch
    normK<<<1, 1, 0, current()>>>(x);
}
