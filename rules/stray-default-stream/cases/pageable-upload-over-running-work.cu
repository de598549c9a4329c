// The upload comes after the stream's kernel, which may still be reading the old contents.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void twice(float* weights, float* sum, const float* host, cudaStream_t stream) {
    add<<<1, 256, 0, stream>>>(weights, sum);
    cudaMemcpy(weights, host, 1024, cudaMemcpyHostToDevice);  // expect: stray-default-stream
    add<<<1, 256, 0, stream>>>(weights, sum);
}
