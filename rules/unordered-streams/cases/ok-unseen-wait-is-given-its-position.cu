#include <cuda_runtime.h>

void SynchronizeDevice(const char* file, int line);
__global__ void produce(float* out) { out[0] = 1; }
__global__ void consume(const float* in, float* out) { out[0] = in[0]; }

void run(float* middle, float* out) {
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    produce<<<1, 1, 0, first>>>(middle);
    SynchronizeDevice(__FILE__, __LINE__);
    consume<<<1, 1, 0, second>>>(middle, out);
}
