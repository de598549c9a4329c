#include <cuda_runtime.h>
#include <thread>
#include <vector>

__constant__ float gain;

__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

static void work(int index, bool warm_up, float* data) {
  if (warm_up) {
    cudaSetDevice(index);
    cudaFree(0);
  } else {
    float value = 0.5f * index;
    cudaMemcpyToSymbol(gain, &value, sizeof(value));  // expect: copy-then-launch
    amplify<<<1, 256>>>(data);
  }
}

int main(int argc, char**) {
  float* data;
  cudaMalloc(&data, 4 * 256 * sizeof(float));
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; i++) threads.emplace_back(work, i, argc > 1, data + 256 * i);
  for (auto& thread : threads) thread.join();
}
