#include <cuda_runtime.h>

__global__ void histogram(unsigned* bins, int begin, int end) {
    for (int i = begin + blockIdx.x * blockDim.x + threadIdx.x; i < end; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[i & 255], 1u);  // expect: atomic-scope
}
void run(int chunk, int gpus) {
    unsigned* bins;
    cudaMallocManaged(&bins, 1024);
    for (int d = 0; d < gpus; d++) {
        cudaSetDevice(d);
        histogram<<<64, 256>>>(bins, d * chunk, (d + 1) * chunk);
    }
}
