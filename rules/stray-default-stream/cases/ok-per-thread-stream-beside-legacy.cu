// The per-thread stream is a blocking one, so the legacy default stream waits for it.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }

void shade(float* data, float* host) {
    fill<<<1, 256, 0, cudaStreamPerThread>>>(data, 1.0f);
    cudaMemcpy(host, data, 1024, cudaMemcpyDeviceToHost);
}
