#include <cuda_runtime.h>
#include <mutex>

__constant__ float taps[4];
__global__ void filter(float* out) { *out = taps[0]; }

static std::mutex tapsLock;
struct Exclusive {
  std::lock_guard<std::mutex> guard{tapsLock};
};

void run(const float* values, float* out, cudaStream_t stream) {
  Exclusive exclusive;
  cudaMemcpyToSymbolAsync(taps, values, 16, 0, cudaMemcpyHostToDevice, stream);
  filter<<<1, 1, 0, stream>>>(out);
  cudaStreamSynchronize(stream);
}
