#include <vector>
#include <cuda_runtime.h>

float counted(const float* d, int n, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 64);
    for (int i = 0; i < n; ++i) cudaMemcpyAsync(h, d + i, 4, cudaMemcpyDeviceToHost, s);
    if (n > 0) cudaStreamSynchronize(s);
    return *h;
}

float ranged(const float* d, const std::vector<int>& rows, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 64);
    for (int row : rows) cudaMemcpyAsync(h, d + row, 4, cudaMemcpyDeviceToHost, s);
    if (!rows.empty()) cudaStreamSynchronize(s);
    return *h;
}

void advanced(float* d, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 64);
    for (int i = 0; i < 16; ++i) {
        *h = i;
        cudaMemcpyAsync(d + i, h, 4, cudaMemcpyHostToDevice, s);
        ++h;
    }
    cudaStreamSynchronize(s);
}
