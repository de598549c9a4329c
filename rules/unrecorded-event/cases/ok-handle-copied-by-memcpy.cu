#include <cuda_runtime.h>
#include <cstring>

__global__ void bump(float* data) { *data += 1; }

void run(float* data, cudaStream_t writer, cudaStream_t reader) {
  cudaEvent_t ready, twin;
  cudaEventCreate(&ready);
  memcpy(&twin, &ready, sizeof ready);
  bump<<<1, 1, 0, writer>>>(data);
  cudaEventRecord(twin, writer);
  cudaStreamWaitEvent(reader, ready, 0);
  bump<<<1, 1, 0, reader>>>(data);
}
