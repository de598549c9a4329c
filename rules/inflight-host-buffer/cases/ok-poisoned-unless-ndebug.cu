// Only a build with assertions poisons the buffer.
#include <cstring>

void fetch(const float* device, cudaStream_t stream) {
    float* staged;
    cudaMallocHost(&staged, 1024);
    cudaMemcpyAsync(staged, device, 1024, cudaMemcpyDeviceToHost, stream);
#ifndef NDEBUG
    memset(staged, 0xff, 1024);  // note: inflight-host-buffer
#endif
    cudaFreeHost(staged);
}
