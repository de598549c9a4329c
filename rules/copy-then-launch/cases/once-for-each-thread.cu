#include <cuda_runtime.h>
#include <mutex>
#include <thread>
#include <vector>

__constant__ float gain;

__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

static void work(float value, float* data) {
  static thread_local std::once_flag uploaded;
  std::call_once(uploaded, [&] {
    cudaMemcpyToSymbol(gain, &value, sizeof(value));  // expect: copy-then-launch
  });
  amplify<<<1, 256>>>(data);
}

int main() {
  float* data;
  cudaMalloc(&data, 4 * 256 * sizeof(float));
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; i++) threads.emplace_back(work, 0.5f * i, data + 256 * i);
  for (auto& thread : threads) thread.join();
}
