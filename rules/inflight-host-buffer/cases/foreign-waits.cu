// Functions from outside the workspace are judged by their names. A memory fence is no wait.
#include <utility>
#include <cuda_runtime.h>
#if __has_include(<library/runtime.h>)
#include <library/runtime.h>

float wholeDevice(const float* d, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 4);
    cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);
    auto kept = std::make_pair(h, 4);
    library::synchronize();
    return *kept.first;
}

float ownSpace(const float* d, library::Space space) {
    float* h;
    cudaMallocHost(&h, 4);
    cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, space.stream());
    space.fence();
    return *h;
}

void inStreamOrder(const float* d, float* out, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 4);
    cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);
    library::then(s, [=] { *out = *h; });
}
#endif

float memoryFence(const float* d, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 4);
    cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);
    __sync_synchronize();
    return *h;  // expect: inflight-host-buffer
}
