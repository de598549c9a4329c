#include <cstring>

int send(int* d, int* backup, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    h[0] = 3;
    cudaMemcpyAsync(d, h, 256, cudaMemcpyHostToDevice, s);
    std::memcpy(backup, h, 256);
    int first = h[0];
    cudaFreeHost(h);
    return first;
}
