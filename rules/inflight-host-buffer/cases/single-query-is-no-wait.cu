#include <cstdio>

void show(const int* d, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost, s);
    cudaStreamQuery(s);
    std::printf("%d\n", h[0]);  // expect: inflight-host-buffer
    cudaFreeHost(h);
}
