#include <cuda_runtime.h>

static void waitAndBump(float& value, cudaStream_t stream) {
  cudaStreamSynchronize(stream);
  value += 1;
}

static float twice(const float& value) { return 2 * value; }

void safe(const float* device, cudaStream_t stream) {
  float* host;
  cudaMallocHost(&host, 4);
  cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream);
  waitAndBump(host[0], stream);
}

float early(const float* device, cudaStream_t stream) {
  float* host;
  cudaMallocHost(&host, 4);
  cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream);
  return twice(host[0]); // expect: inflight-host-buffer
}
