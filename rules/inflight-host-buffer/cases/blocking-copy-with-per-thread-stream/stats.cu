#include <cuda_runtime.h>

int stats(const int* d) {
    cudaStream_t s;
    int *h, count;
    cudaStreamCreate(&s);
    cudaMallocHost(&h, 4);
    cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);
    cudaMemcpy(&count, d + 1, 4, cudaMemcpyDeviceToHost);
    int mean = *h / count;  // miss: inflight-host-buffer
    cudaFreeHost(h);
    return mean;
}
