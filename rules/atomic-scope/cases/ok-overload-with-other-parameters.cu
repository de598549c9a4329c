#include <cuda_runtime.h>

__global__ void count(int* bins, int size) { atomicAdd(&bins[threadIdx.x % size], 1); }
__global__ void count(const int* samples, int* bins, int size) { atomicAdd(&bins[samples[threadIdx.x] % size], 1); }

void countOnEach(int* samples, int** bins, int gpus) {
    for (int gpu = 0; gpu < gpus; ++gpu) {
        cudaSetDevice(gpu);
        count<<<1, 64>>>(samples, bins[gpu], 16);
    }
}
