#include <cuda_runtime.h>
#include <mutex>

__constant__ float taps[16];
static std::recursive_mutex device_lock;

__global__ void fir(float* out) { out[threadIdx.x] *= taps[threadIdx.x % 16]; }

static void clear(float* out) {
  std::lock_guard<std::recursive_mutex> again(device_lock);
  cudaMemset(out, 0, 256 * sizeof(float));
}

void filter(const float* coefficients, float* out) {
  std::lock_guard<std::recursive_mutex> hold(device_lock);
  cudaMemcpyToSymbol(taps, coefficients, sizeof(taps));
  clear(out);
  fir<<<1, 256>>>(out);
}
