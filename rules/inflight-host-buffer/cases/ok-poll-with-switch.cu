#include <thread>
#include <stdexcept>
#include <cuda_runtime.h>

static bool finished(cudaStream_t s) {
    switch (cudaStreamQuery(s)) {
    case cudaSuccess: return true;
    case cudaErrorNotReady: return false;
    default: throw std::runtime_error("stream failed");
    }
}
int status(const int* d, cudaStream_t s) {
    static int* h = [] { int* p; cudaMallocHost(&p, 4); return p; }();
    cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);
    for (;;) {
        if (finished(s)) break;
        std::this_thread::yield();
    }
    return *h;
}
