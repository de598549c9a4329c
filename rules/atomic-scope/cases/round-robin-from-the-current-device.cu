#include <cuda_runtime.h>

__global__ void count(unsigned* total) { atomicAdd(total, 1u); }  // expect: atomic-scope
void run(int gpus) {
    unsigned* total;
    cudaMallocManaged(&total, 4);
    int dev;
    cudaGetDevice(&dev);
    for (int k = 0; k < gpus; k++) {
        cudaSetDevice(dev);
        count<<<64, 256>>>(total);
        dev = (dev + 1) % gpus;
    }
}
