#include <cuda_runtime.h>
#include "tasks.h"

Task fetch(const float* device, cudaStream_t stream) {
  float* host;
  cudaMallocHost(&host, 4);
  cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream);
  co_await completion(stream);
  co_return *host;
}
