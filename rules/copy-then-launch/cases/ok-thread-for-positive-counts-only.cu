#include <cuda_runtime.h>
#include <thread>

__constant__ float gain;

__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

int main(int argc, char**) {
  float* data;
  cudaMalloc(&data, 256 * sizeof(float));
  const int helpers = argc - 1;
  float low = 1, high = 2;
  std::thread helper;
  if (helpers > 0)
    helper = std::thread([&] {
      cudaMemcpyToSymbol(gain, &low, sizeof(low));
      amplify<<<1, 256>>>(data);
    });
  if (helpers == 0) {
    cudaMemcpyToSymbol(gain, &high, sizeof(high));
    amplify<<<1, 256>>>(data);
  }
  if (helper.joinable()) helper.join();
}
