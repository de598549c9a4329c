#include <mutex>
#include <functional>
#include <cuda_runtime.h>

__constant__ int c_pivot;
__global__ void split(int* k) { *k = *k < c_pivot; }
static void exclusive(cudaStream_t s, const std::function<void()>& body) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    body();
    cudaStreamSynchronize(s);
}
void partition(int pivot, int* k, cudaStream_t s) {
    exclusive(s, [&] {
        cudaMemcpyToSymbolAsync(c_pivot, &pivot, 4, 0, cudaMemcpyHostToDevice, s);
        split<<<1, 1, 0, s>>>(k);
    });
}
