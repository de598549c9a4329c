// No header is installed, and the project's own program is the only user. Its stream is a blocking one.
#include "include/sums.h"

__global__ void add(int* sums) { sums[threadIdx.x] += 1; }

void addUp(int* sums, cudaStream_t stream) {
    cudaMemset(sums, 0, 64 * sizeof(int));
    add<<<1, 64, 0, stream>>>(sums);
}

void step(int* sums) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    addUp(sums, stream);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
}
