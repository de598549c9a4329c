// The streams take turns, and all of them use one scratch buffer.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void batch(float* results, int jobs) {
    cudaStream_t streams[4];
    for (int i = 0; i < 4; ++i) cudaStreamCreate(&streams[i]);
    float* scratch;
    cudaMalloc(&scratch, 1024);
    for (int job = 0; job < jobs; ++job) {
        cudaStream_t stream = streams[job % 4];
        cudaMemsetAsync(scratch, job, 1024, stream);  // expect: unordered-streams
        add<<<1, 256, 0, stream>>>(scratch, results + job * 256);
    }
    cudaDeviceSynchronize();
}
