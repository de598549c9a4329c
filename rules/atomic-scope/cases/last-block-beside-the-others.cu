#include <cuda_runtime.h>

__device__ unsigned tickets;
__global__ void reduce(float* total, const float* in) {
    __shared__ bool last;
    if (threadIdx.x == 0) last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (last) atomicAdd_block(total, 1.f);  // expect: atomic-scope
    else atomicAdd(total, in[blockIdx.x]);
}
void run(float* total, const float* in) { reduce<<<64, 256>>>(total, in); }
