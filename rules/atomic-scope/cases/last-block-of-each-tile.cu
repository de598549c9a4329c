#include <cuda_runtime.h>

__global__ void splitK(float* total, unsigned* tickets, const float* in) {
    __shared__ bool last;
    if (threadIdx.x == 0) last = atomicAdd(&tickets[blockIdx.x], 1) == gridDim.y - 1;
    __syncthreads();
    if (last) atomicAdd_block(total, in[threadIdx.x]);  // expect: atomic-scope
}
void run(float* total, unsigned* tickets, const float* in) { splitK<<<dim3(64, 4), 256>>>(total, tickets, in); }
