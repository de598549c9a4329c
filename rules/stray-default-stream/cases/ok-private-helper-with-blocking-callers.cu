// The only caller passes a blocking stream.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

static void step(float* data, cudaStream_t stream) {
    cudaMemset(data, 0, 1024);
    scale<<<1, 256, 0, stream>>>(data, 2.0f);
}

int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    float* data;
    cudaMalloc(&data, 1024);
    step(data, stream);
    step(data, 0);
    cudaDeviceSynchronize();
}
