#include <cuda_runtime.h>

struct CopyOptions { bool non_blocking = false; };
static void copy_(void* h, const void* d, size_t n, cudaStream_t s, CopyOptions o = {}) {
    cudaMemcpyAsync(h, d, n, cudaMemcpyDeviceToHost, s);
    if (o.non_blocking) return;
    cudaStreamSynchronize(s);
}
float item(const float* d, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 4);
    copy_(h, d, 4, s);
    float v = *h;
    cudaFreeHost(h);
    return v;
}
