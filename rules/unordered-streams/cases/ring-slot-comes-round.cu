// Slot i % 3 is uploaded again three turns later, and nothing waits for the kernel that read it.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void feed(const float* host, float* sum, int turns) {
    cudaStream_t copy, work;
    cudaStreamCreate(&copy);
    cudaStreamCreate(&work);
    cudaEvent_t ready[3];
    float* slots[3];
    for (int i = 0; i < 3; ++i) {
        cudaEventCreate(&ready[i]);
        cudaMalloc(&slots[i], 1024);
    }
    for (int i = 0; i < turns; ++i) {
        cudaMemcpyAsync(slots[i % 3], host + i * 256, 1024, cudaMemcpyHostToDevice, copy);  // expect: unordered-streams
        cudaEventRecord(ready[i % 3], copy);
        cudaStreamWaitEvent(work, ready[i % 3], 0);
        add<<<1, 256, 0, work>>>(slots[i % 3], sum);
    }
    cudaDeviceSynchronize();
}
