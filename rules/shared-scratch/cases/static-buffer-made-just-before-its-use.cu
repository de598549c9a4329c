#include <cuda_runtime.h>

__global__ void flip(const float* in, float* out) { out[255 - threadIdx.x] = in[threadIdx.x]; }

void flipInPlace(float* row, cudaStream_t stream) {
    static float* staging = nullptr;
    if (!staging) cudaMalloc(&staging, 1024);
    flip<<<1, 256, 0, stream>>>(row, staging);  // expect: shared-scratch
    cudaMemcpyAsync(row, staging, 1024, cudaMemcpyDeviceToDevice, stream);
}
