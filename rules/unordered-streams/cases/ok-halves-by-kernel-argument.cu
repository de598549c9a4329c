// One pointer, and an offset that each launch adds for itself.
#include <cuda_runtime.h>

__global__ void half(float* data, int start) { data[start + threadIdx.x] += 1.0f; }

void both(float* data, float* host) {
    cudaStream_t streams[2];
    for (int i = 0; i < 2; ++i) cudaStreamCreate(&streams[i]);
    for (int i = 0; i < 2; ++i) {
        half<<<1, 256, 0, streams[i]>>>(data, i * 256);
        cudaMemcpyAsync(host + i * 256, data + i * 256, 1024, cudaMemcpyDeviceToHost, streams[i]);
    }
    cudaDeviceSynchronize();
}
