// Each slot has an event for "filled" and one for "drained".
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void feed(const float* host, float* sum, int turns) {
    cudaStream_t copy, work;
    cudaStreamCreate(&copy);
    cudaStreamCreate(&work);
    cudaEvent_t ready[2], done[2];
    float* slots[2];
    for (int i = 0; i < 2; ++i) {
        cudaEventCreate(&ready[i]);
        cudaEventCreate(&done[i]);
        cudaMalloc(&slots[i], 1024);
    }
    for (int i = 0; i < turns; ++i) {
        const int slot = i & 1;
        if (i >= 2) cudaStreamWaitEvent(copy, done[slot], 0);
        cudaMemcpyAsync(slots[slot], host + i * 256, 1024, cudaMemcpyHostToDevice, copy);
        cudaEventRecord(ready[slot], copy);
        cudaStreamWaitEvent(work, ready[slot], 0);
        add<<<1, 256, 0, work>>>(slots[slot], sum);
        cudaEventRecord(done[slot], work);
    }
    cudaDeviceSynchronize();
}
