#include <cstring>
#define COPY(dir, to, from, s) cudaMemcpyAsync(to, from, 256, cudaMemcpy##dir, s)

void send(int* d, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    COPY(HostToDevice, d, h, s);
    std::memset(h, 0, 256);  // expect: inflight-host-buffer
    cudaFreeHost(h);
}
