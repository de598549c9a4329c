// Code that its folder marks as retired is no part of the product.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void clear(float* data, cudaStream_t stream) {
    cudaMemset(data, 0, 1024);  // note: stray-default-stream
    scale<<<1, 256, 0, stream>>>(data, 2.0f);
}
