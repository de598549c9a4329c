#include <cuda_runtime.h>
#include <condition_variable>
#include <mutex>

__constant__ float taps[16];
static std::mutex device_lock;
static std::condition_variable input_ready;
bool ready;

__global__ void fir(float* out) { out[threadIdx.x] *= taps[threadIdx.x % 16]; }

void filter(const float* coefficients, float* out) {
  std::unique_lock<std::mutex> hold(device_lock);
  cudaMemcpyToSymbol(taps, coefficients, sizeof(taps));  // expect: copy-then-launch
  input_ready.wait(hold, [] { return ready; });
  fir<<<1, 256>>>(out);
}
