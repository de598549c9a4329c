#include <mutex>
#include <utility>
#include <cuda_runtime.h>

__constant__ int c_pivot;
__global__ void split(int* k) { *k = *k < c_pivot; }
static std::pair<std::unique_lock<std::mutex>, cudaStream_t> lease() {
    static std::mutex m;
    static cudaStream_t s = [] { cudaStream_t t; cudaStreamCreate(&t); return t; }();
    return {std::unique_lock<std::mutex>(m), s};
}
void partition(int pivot, int* k) {
    auto [held, s] = lease();
    cudaMemcpyToSymbolAsync(c_pivot, &pivot, 4, 0, cudaMemcpyHostToDevice, s);
    split<<<1, 1, 0, s>>>(k);
}
