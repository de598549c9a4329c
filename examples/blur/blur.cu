// A small imaging library with two hazards that no compiler reports.
#include <cuda_runtime.h>

__constant__ float weights[3];

__global__ void blurRow(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) out[i] = weights[0] * in[i - 1] + weights[1] * in[i] + weights[2] * in[i + 1];
}

// Two threads that blur at once can each get the other's weights.
void blur(const float* in, float* out, int n, const float* taps, cudaStream_t stream) {
  cudaMemcpyToSymbolAsync(weights, taps, 3 * sizeof(float), 0, cudaMemcpyHostToDevice, stream);
  blurRow<<<(n + 255) / 256, 256, 0, stream>>>(in, out, n);
}

// The wait does nothing, so the copy can read a row that the upload has not written yet.
void uploadAndCopy(const float* host, float* row, float* copy, int n, cudaStream_t upload, cudaStream_t compute) {
  cudaEvent_t uploaded;
  cudaEventCreate(&uploaded);
  cudaMemcpyAsync(row, host, n * sizeof(float), cudaMemcpyHostToDevice, upload);
  cudaStreamWaitEvent(compute, uploaded, 0);
  cudaMemcpyAsync(copy, row, n * sizeof(float), cudaMemcpyDeviceToDevice, compute);
  cudaEventDestroy(uploaded);
}
