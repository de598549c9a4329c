// Atomics are safe against each other, not against a memset.
#include <cuda_runtime.h>

__global__ void vote(int* box) { atomicAdd(box, 1); }

void poll(int* box) {
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaMemsetAsync(box, 0, 4, a);
    vote<<<1, 256, 0, b>>>(box);  // expect: unordered-streams
    cudaDeviceSynchronize();
}
