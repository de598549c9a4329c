#include <cuda_runtime.h>

__global__ void finish(unsigned* tickets, int* best) {
    bool isLast = false;
    if (threadIdx.x == 0) isLast = atomicInc(&tickets[blockIdx.y], gridDim.x - 1) == gridDim.x - 1;
    if (__syncthreads_or(isLast)) atomicMin_block(&best[blockIdx.y], threadIdx.x);
}

void run(unsigned* tickets, int* best, int columns, int rows) { finish<<<dim3(columns, rows), 64>>>(tickets, best); }
