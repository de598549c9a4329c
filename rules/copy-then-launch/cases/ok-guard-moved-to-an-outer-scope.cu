#include <cuda_runtime.h>
#include <mutex>

__constant__ float gain;

__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

static std::mutex device_lock;

void process(float value, float* data) {
  std::unique_lock<std::mutex> kept;
  {
    std::unique_lock<std::mutex> taken(device_lock);
    kept = std::move(taken);
  }
  cudaMemcpyToSymbol(gain, &value, sizeof(value));
  amplify<<<1, 256>>>(data);
}
