#include <cuda_runtime.h>

__global__ void count(unsigned* total, const int* in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (in[i] < 0) atomicAdd_system(total, 2u);
    else atomicAdd(total, 1u);  // expect: atomic-scope
}
void run(int** in, int n, int gpus) {
    unsigned* total;
    cudaMallocManaged(&total, 4);
    for (int d = 0; d < gpus; d++) {
        cudaSetDevice(d);
        count<<<64, 256>>>(total, in[d], n);
    }
}
