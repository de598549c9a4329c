#include <cuda_runtime.h>

__global__ void shade(float* image) { image[threadIdx.x] += 1; }

void render(float* image) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
#ifdef WITH_RAYTRACER
  cudaMemsetAsync(image, 0, 256 * sizeof(float));  // expect: stray-default-stream
#endif
  shade<<<1, 256, 0, stream>>>(image);
  cudaStreamSynchronize(stream);
}
