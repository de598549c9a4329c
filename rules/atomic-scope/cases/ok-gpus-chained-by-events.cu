#include <cuda_runtime.h>

__global__ void accumulate(float* sum) { atomicAdd(sum, 1.f); }
int main() {
    float* sum;
    cudaMallocManaged(&sum, 4);
    cudaEvent_t previous = nullptr;
    for (int d = 0; d < 4; ++d) {
        cudaSetDevice(d);
        cudaStream_t s;
        cudaStreamCreate(&s);
        if (previous) cudaStreamWaitEvent(s, previous);
        accumulate<<<8, 64, 0, s>>>(sum);
        cudaEventCreate(&previous);
        cudaEventRecord(previous, s);
    }
    cudaEventSynchronize(previous);
}
