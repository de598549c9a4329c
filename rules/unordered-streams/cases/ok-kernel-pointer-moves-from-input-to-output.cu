#include <cuda_runtime.h>

__global__ void twice(float* out, float* in) {
  float* cursor = in;
  float value = cursor[threadIdx.x];
  cursor = out;
  cursor[threadIdx.x] = 2 * value;
}

void run(float* input, float* left, float* right) {
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  twice<<<1, 256, 0, first>>>(left, input);
  twice<<<1, 256, 0, second>>>(right, input);
  cudaDeviceSynchronize();
}
