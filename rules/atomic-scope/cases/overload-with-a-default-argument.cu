#include <cuda_runtime.h>

__global__ void count(unsigned* total, const int* in, int step = 1) { atomicAdd(total, in[threadIdx.x] * step); }  // expect: atomic-scope
__global__ void count(float* out, const float* in) { out[threadIdx.x] = in[threadIdx.x]; }
void run(int** in, int gpus) {
    unsigned* total;
    cudaMallocManaged(&total, 4);
    for (int d = 0; d < gpus; d++) {
        cudaSetDevice(d);
        count<<<64, 256>>>(total, in[d]);
    }
}
