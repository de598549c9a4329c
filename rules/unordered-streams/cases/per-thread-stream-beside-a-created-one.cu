// The per-thread stream waits for the legacy default stream alone.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void run(float* data, float* sum) {
    cudaStream_t side;
    cudaStreamCreate(&side);
    fill<<<1, 256, 0, cudaStreamPerThread>>>(data, 1.0f);
    add<<<1, 256, 0, side>>>(data, sum);  // expect: unordered-streams
    cudaDeviceSynchronize();
}
