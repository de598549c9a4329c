// The second launch reads what the first writes.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void chain(const float* in, float* middle, float* out) {
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    add<<<1, 256, 0, a>>>(in, middle);
    add<<<1, 256, 0, b>>>(middle, out);  // expect: unordered-streams
    cudaDeviceSynchronize();
}
