// The legacy default stream does not wait for a non-blocking stream, however it is spelled.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

int main() {
    cudaStream_t stream;
    cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, 0);
    float* data;
    cudaMalloc(&data, 1024);
    fill<<<1, 256, 0, stream>>>(data, 1.0f);
    scale<<<1, 256, 0, cudaStreamLegacy>>>(data, 2.0f);  // expect: stray-default-stream
    cudaDeviceSynchronize();
}
