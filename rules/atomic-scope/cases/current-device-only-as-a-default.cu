#include <cuda_runtime.h>

__global__ void count(unsigned* total) { atomicAdd(total, 1u); }  // expect: atomic-scope
static void launchOn(int device, unsigned* total) {
    if (device < 0) cudaGetDevice(&device);
    cudaSetDevice(device);
    count<<<64, 256>>>(total);
}
void run(int gpus) {
    unsigned* total;
    cudaMallocManaged(&total, 4);
    for (int d = 0; d < gpus; d++) launchOn(d, total);
}
