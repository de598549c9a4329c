// The launch goes through a configuration whose stream is never set.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void run(float* data, cudaStream_t stream) {
    fill<<<1, 256, 0, stream>>>(data, 1.0f);
    cudaLaunchConfig_t config = {};
    config.gridDim = 1;
    config.blockDim = 256;
    cudaLaunchKernelEx(&config, scale, data, 2.0f);  // expect: stray-default-stream
}
