// The function that combines the two helpers names no stream itself.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }

static cudaStream_t queue;

void start() { cudaStreamCreateWithFlags(&queue, cudaStreamNonBlocking); }

static void produce(float* data) { fill<<<1, 256, 0, queue>>>(data, 1.0f); }
static void fetch(const float* data, float* host) {
    cudaMemcpy(host, data, 1024, cudaMemcpyDeviceToHost);  // expect: stray-default-stream
}

void run(float* data, float* host) {
    produce(data);
    fetch(data, host);
}
