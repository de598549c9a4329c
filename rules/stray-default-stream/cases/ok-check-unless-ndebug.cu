#include <cassert>
#include <cuda_runtime.h>

__global__ void shade(float* image) { image[threadIdx.x] += 1; }

void render(float* image) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  shade<<<1, 256, 0, stream>>>(image);
#ifndef NDEBUG
  float corner;
  cudaMemcpy(&corner, image, sizeof(corner), cudaMemcpyDeviceToHost);  // note: stray-default-stream
  assert(corner >= 0);
#endif
  cudaStreamSynchronize(stream);
}
