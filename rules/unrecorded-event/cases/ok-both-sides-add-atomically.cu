// The event stands for the reset alone, and the two kernels may add in any order.
#include <cuda_runtime.h>

__global__ void accumulate(float* norm, int row) { atomicAdd(norm, row); }

void step(float* norm, cudaStream_t bulk, cudaStream_t edge) {
    cudaEvent_t cleared;
    cudaEventCreate(&cleared);
    cudaMemsetAsync(norm, 0, sizeof(float), bulk);
    cudaEventRecord(cleared, bulk);
    accumulate<<<1, 1, 0, bulk>>>(norm, 1);
    cudaStreamWaitEvent(edge, cleared, 0);
    accumulate<<<1, 1, 0, edge>>>(norm, 0);
}
