// The project's stream is a global that a macro hides.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

static cudaStream_t mainStream;
#define LAUNCH(kernel, ...) kernel<<<1, 256, 0, mainStream>>>(__VA_ARGS__)

void start() { cudaStreamCreateWithFlags(&mainStream, cudaStreamNonBlocking); }

void snapshot(float* data, float* copy) {
    LAUNCH(scale, data, 2.0f);
    cudaMemcpy(copy, data, 1024, cudaMemcpyDeviceToDevice);  // expect: stray-default-stream
}
