// The table is keyed by the address, and never reads what is there.
#include <unordered_map>
#include <cuda_runtime.h>

size_t download(std::unordered_map<void*, size_t>& sizes, const void* device, cudaStream_t stream) {
    void* host;
    cudaMallocHost(&host, 4096);
    cudaMemcpyAsync(host, device, 4096, cudaMemcpyDeviceToHost, stream);
    const size_t known = sizes.count(host) + (sizes.find(host) != sizes.end());
    cudaStreamSynchronize(stream);
    return known;
}
