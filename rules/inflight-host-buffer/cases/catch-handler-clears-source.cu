#include <stdexcept>
#include <string.h>
#include <cuda_runtime.h>

static void validate(int n) { if (n & 1) throw std::runtime_error("odd"); }
void sendKey(char* d, const char* key, int n, cudaStream_t s) {
    char* h;
    cudaMallocHost(&h, n);
    memcpy(h, key, n);
    try {
        cudaMemcpyAsync(d, h, n, cudaMemcpyHostToDevice, s);
        validate(n);
        cudaStreamSynchronize(s);
        memset(h, 0, n);
    } catch (...) {
        memset(h, 0, n);  // expect: inflight-host-buffer
    }
    cudaFreeHost(h);
}
