// The number that differs is stored, and picks no element.
#include <cuda_runtime.h>

__global__ void label(int* owners, int id) { owners[threadIdx.x] = id; }

void both(int* owners) {
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    label<<<1, 256, 0, a>>>(owners, 1);
    label<<<1, 256, 0, b>>>(owners, 2);  // expect: unordered-streams
    cudaDeviceSynchronize();
}
