#include <cstdlib>
__constant__ int salt;
__global__ void mix(int* v) { v[threadIdx.x] ^= salt; }

void mixAll(int* v) {
    static const bool ready = [] {
        int s = std::rand();
        return cudaMemcpyToSymbol(salt, &s, sizeof s) == cudaSuccess;
    }();
    if (ready) mix<<<1, 64>>>(v);
}
