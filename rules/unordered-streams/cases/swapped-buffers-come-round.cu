// The two buffers change places each turn, so the upload overwrites what the kernel read two turns ago.
#include <utility>
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void feed(const float* host, float* sum, int turns) {
    cudaStream_t copy, work;
    cudaStreamCreate(&copy);
    cudaStreamCreate(&work);
    cudaEvent_t ready;
    cudaEventCreate(&ready);
    float* slots[2];
    cudaMalloc(&slots[0], 1024);
    cudaMalloc(&slots[1], 1024);
    int slot = 0;
    for (int i = 0; i < turns; ++i) {
        cudaMemcpyAsync(slots[slot], host + i * 256, 1024, cudaMemcpyHostToDevice, copy);  // expect: unordered-streams
        cudaEventRecord(ready, copy);
        cudaStreamWaitEvent(work, ready, 0);
        add<<<1, 256, 0, work>>>(slots[slot], sum);
        slot ^= 1;
    }
    cudaDeviceSynchronize();
}
