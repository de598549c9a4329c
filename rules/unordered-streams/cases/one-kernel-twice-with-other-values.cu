// Both launches write all of the buffer. Their numbers are factors, not offsets.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void both(float* data) {
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    scale<<<1, 256, 0, a>>>(data, 2.0f);
    scale<<<1, 256, 0, b>>>(data, 3.0f);  // expect: unordered-streams
    cudaDeviceSynchronize();
}
