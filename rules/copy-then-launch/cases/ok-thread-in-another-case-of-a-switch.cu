#include <cuda_runtime.h>
#include <thread>

__constant__ float gain;

__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

static void process(float value, float* data) {
  cudaMemcpyToSymbol(gain, &value, sizeof(value));
  amplify<<<1, 256>>>(data);
}

int main(int argc, char**) {
  float* data;
  cudaMalloc(&data, 256 * sizeof(float));
  std::thread helper;
  switch (argc) {
    case 1:
    case 2:
      helper = std::thread(process, 1.0f, data);
      break;
    case 3:
    case 4:
      process(2.0f, data);
  }
  if (helper.joinable()) helper.join();
}
