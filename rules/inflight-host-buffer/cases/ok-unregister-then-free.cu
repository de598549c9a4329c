#include <cstdlib>

void send(int* d, cudaStream_t s) {
    void* h = std::calloc(1, 4096);
    cudaHostRegister(h, 4096, 0);
    cudaMemcpyAsync(d, h, 4096, cudaMemcpyHostToDevice, s);
    cudaHostUnregister(h);
    std::free(h);
}
