#include <cuda_runtime.h>

__global__ void finish(unsigned* done, int* best, const int* partial) {
    bool last = false;
    if (threadIdx.x == 0) {
        unsigned ticket = atomicInc(done, gridDim.x - 1);
        last = ticket == gridDim.x - 1;
    }
    if (__syncthreads_or(last)) atomicMax_block(best, partial[threadIdx.x]);
}

__global__ void finishEarly(unsigned* done, int* best, const int* partial) {
    __shared__ bool last;
    if (threadIdx.x == 0) last = atomicAdd(done, 1u) == gridDim.x - 1;
    __syncthreads();
    if (last) return;
    atomicMax_block(best, partial[threadIdx.x]);  // expect: atomic-scope
}

void run(unsigned* done, int* best, const int* partial) {
    finish<<<64, 64>>>(done, best, partial);
    finishEarly<<<64, 64>>>(done, best, partial);
}
