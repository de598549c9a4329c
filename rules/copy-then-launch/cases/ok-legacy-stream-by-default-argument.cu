#include <mutex>
#include <cuda_runtime.h>

__constant__ unsigned c_seed;
__global__ void mix(unsigned* k) { *k ^= c_seed; }
static std::mutex m;
static void stage(unsigned seed, unsigned* k, cudaStream_t s = cudaStreamLegacy) {
    cudaMemcpyToSymbolAsync(c_seed, &seed, 4, 0, cudaMemcpyHostToDevice, s);
    mix<<<1, 1, 0, s>>>(k);
}
void hash_rows(unsigned seed, unsigned* k) {
    std::lock_guard<std::mutex> g(m);
    stage(seed, k);
}
void clear_rows(unsigned* k) { cudaMemsetAsync(k, 0, 4, cudaStreamPerThread); }
