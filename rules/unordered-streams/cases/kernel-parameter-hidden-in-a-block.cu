#include <cuda_runtime.h>

__global__ void reverse(float* out, const float* in) {
  __shared__ float tile[256];
  {
    float* out = tile;
    out[threadIdx.x] = in[threadIdx.x];
  }
  __syncthreads();
  out[threadIdx.x] = tile[255 - threadIdx.x];
}

__global__ void twice(float* out, const float* in) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

void run(const float* input, float* reversed, float* result) {
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  reverse<<<1, 256, 0, first>>>(reversed, input);
  twice<<<1, 256, 0, second>>>(result, reversed);  // expect: unordered-streams
  cudaDeviceSynchronize();
}
