// The caller's parameter block holds its buffers and its stream.
#include <cuda_runtime.h>

struct Job {
    float* out;
    cudaStream_t stream;
};

__global__ void clear(Job job) { job.out[threadIdx.x] = 0.0f; }

void submit(Job job) {
    clear<<<1, 256>>>(job);  // expect: stray-default-stream
}
