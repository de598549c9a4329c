#include <cuda_runtime.h>

__global__ void sample(unsigned* bins, unsigned seed) {
    unsigned state = seed + blockIdx.x * blockDim.x + threadIdx.x;
    state = state * 1664525u + 1013904223u;
    unsigned bin = state >> 24;
    atomicAdd(&bins[bin], 1u);  // expect: atomic-scope
}
void run(int gpus) {
    unsigned* bins;
    cudaMallocManaged(&bins, 1024);
    for (int d = 0; d < gpus; d++) {
        cudaSetDevice(d);
        sample<<<64, 256>>>(bins, 1234 + d);
    }
}
