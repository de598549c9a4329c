// The helper with the stream is private, and so are its callers. Only main knows that the stream is non-blocking.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

static void inner(float* data, cudaStream_t s) {
    fill<<<1, 256, 0, s>>>(data, 1.0f);
    scale<<<1, 256>>>(data, 2.0f);  // expect: stray-default-stream
}
static void middle(float* data, cudaStream_t s) { inner(data, s); }
static void outer(float* data, cudaStream_t s) { middle(data, s); }

int main() {
    cudaStream_t queue;
    cudaStreamCreateWithFlags(&queue, cudaStreamNonBlocking);
    float* data;
    cudaMalloc(&data, 1024);
    outer(data, queue);
    cudaDeviceSynchronize();
}
