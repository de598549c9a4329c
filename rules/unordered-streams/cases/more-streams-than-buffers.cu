// Four streams share two buffers, so a buffer comes round on another stream.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void batch(float* results, int jobs) {
    cudaStream_t streams[4];
    float* work[2];
    for (int i = 0; i < 4; ++i) cudaStreamCreate(&streams[i]);
    for (int i = 0; i < 2; ++i) cudaMalloc(&work[i], 1024);
    for (int job = 0; job < jobs; ++job) {
        cudaMemsetAsync(work[job % 2], job, 1024, streams[job % 4]);  // expect: unordered-streams
        add<<<1, 256, 0, streams[job % 4]>>>(work[job % 2], results + job * 256);
    }
    cudaDeviceSynchronize();
}
