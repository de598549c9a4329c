#include <cuda_runtime.h>

float first_sample(const float* samples, bool remote) {
  cudaSetDevice(0);
  if (remote) {
    cudaSetDevice(1);
    return 0;
  }
  float* staging;
  cudaMallocHost(&staging, 256 * sizeof(float));
  cudaMemcpyAsync(staging, samples, 256 * sizeof(float), cudaMemcpyDeviceToHost, 0);
  cudaSetDevice(0);
  cudaDeviceSynchronize();
  return staging[0];
}
