#include <cuda_runtime.h>
__global__ void tally(int* total) {
    atomicAdd(total, 1);  // expect: atomic-scope
}
int count_on_all(int gpus) {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    int gpu = 0;
next:
    cudaSetDevice(gpu);
    tally<<<4, 64>>>(total);
    gpu++;
    if (gpu < gpus) goto next;
    cudaDeviceSynchronize();
    return *total;
}
