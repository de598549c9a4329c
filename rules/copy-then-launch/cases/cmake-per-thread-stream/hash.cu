#include <mutex>
#include <cuda_runtime.h>

__constant__ unsigned c_seed;
__global__ void mix(unsigned* k) { *k ^= c_seed; }
static std::mutex m;
void hash_rows(unsigned seed, unsigned* k) {
    std::lock_guard<std::mutex> g(m);
    cudaMemcpyToSymbolAsync(c_seed, &seed, 4);  // expect: copy-then-launch
    mix<<<1, 1>>>(k);
}
