// The host waits for the consumer's stream, which has nothing to do yet.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void pipeline(float* data, float* sum, bool verbose) {
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    fill<<<1, 256, 0, a>>>(data, 1.0f);
    cudaStreamSynchronize(b);
    if (verbose) cudaStreamSynchronize(a);
    add<<<1, 256, 0, b>>>(data, sum);  // expect: unordered-streams
    cudaDeviceSynchronize();
}
