// The helper forgets its stream, and main gives it a non-blocking one.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

static void step(float* data, cudaStream_t stream) {
    cudaMemsetAsync(data, 0, 1024);  // expect: stray-default-stream
    scale<<<1, 256, 0, stream>>>(data, 2.0f);
}

int main() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    float* data;
    cudaMalloc(&data, 1024);
    step(data, stream);
    cudaDeviceSynchronize();
}
