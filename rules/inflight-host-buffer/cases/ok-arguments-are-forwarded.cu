#include <utility>
#include <cuda_runtime.h>

template <class... Args> cudaError_t copyAsync(Args&&... args) { return cudaMemcpyAsync(std::forward<Args>(args)...); }

float download(const float* device, cudaStream_t stream) {
    float* host;
    cudaMallocHost(&host, sizeof(float));
    copyAsync(host, device, sizeof(float), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    return host[0];
}
