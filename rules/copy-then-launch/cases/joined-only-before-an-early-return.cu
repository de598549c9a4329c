#include <cuda_runtime.h>
#include <thread>

__constant__ float gain;

__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

int main() {
  float* data;
  cudaMalloc(&data, 256 * sizeof(float));
  std::thread helper([&] {
    float low = 1;
    cudaMemcpyToSymbol(gain, &low, sizeof(low)); // allow: copy-then-launch
    amplify<<<1, 256>>>(data);
  });
  if (cudaGetLastError() != cudaSuccess) {
    helper.join();
    return 1;
  }
  float high = 2;
  cudaMemcpyToSymbol(gain, &high, sizeof(high));  // expect: copy-then-launch
  amplify<<<1, 256>>>(data);
  helper.join();
}
