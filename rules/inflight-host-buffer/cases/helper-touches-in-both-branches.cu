#include <cuda_runtime.h>
#include <cstring>

static void fill(float* to, const float* from, size_t bytes, bool fromDevice) {
    if (fromDevice) cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);
    else memcpy(to, from, bytes);
}
void upload(float* device, const float* const* batches, int n, bool onDevice) {
    cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    float* staging; cudaMallocHost(&staging, 4096);
    for (int i = 0; i < n; i++) {
        fill(staging, batches[i], 4096, onDevice);  // expect: inflight-host-buffer
        cudaMemcpyAsync(device + i * 1024, staging, 4096, cudaMemcpyHostToDevice, s);
    }
    cudaStreamSynchronize(s);
}
