// The slots are slices of one buffer, and slot i % 2 comes round while its kernel may still read it.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void feed(const float* host, float* ring, float* sum, int turns) {
    cudaStream_t copy, work;
    cudaStreamCreate(&copy);
    cudaStreamCreate(&work);
    cudaEvent_t ready;
    cudaEventCreate(&ready);
    for (int i = 0; i < turns; ++i) {
        float* slot = ring + (i % 2) * 256;
        cudaMemcpyAsync(slot, host + i * 256, 1024, cudaMemcpyHostToDevice, copy);  // expect: unordered-streams
        cudaEventRecord(ready, copy);
        cudaStreamWaitEvent(work, ready, 0);
        add<<<1, 256, 0, work>>>(slot, sum);
    }
    cudaDeviceSynchronize();
}
