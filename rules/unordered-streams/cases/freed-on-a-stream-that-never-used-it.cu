// The second stream gives the memory back while the first still works on it.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void temporary(float* sum) {
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    float* data;
    cudaMallocAsync(&data, 1024, a);
    fill<<<1, 256, 0, a>>>(data, 1.0f);
    add<<<1, 256, 0, a>>>(data, sum);
    cudaFreeAsync(data, b);  // expect: unordered-streams
}
