#include <cstdio>
#include <cuda_runtime.h>
#include <thread>
#include <vector>

__constant__ float gain;

__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

static void process(float value, float* data) {
  cudaMemcpyToSymbol(gain, &value, sizeof(value));
  amplify<<<1, 256>>>(data);
}

int main() {
  float* data;
  cudaMalloc(&data, 256 * sizeof(float));
  for (int round = 0; round < 4; round++) {
    std::vector<std::thread> threads;
    threads.emplace_back(process, 0.5f * round, data);
    threads.emplace_back([round] { std::printf("round %d\n", round); });
    for (auto& thread : threads) thread.join();
  }
}
