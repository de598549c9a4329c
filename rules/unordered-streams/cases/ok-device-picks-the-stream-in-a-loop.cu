// The index that picks the stream does not change in the loop.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

static cudaStream_t streams[8];

void start(int device) { cudaStreamCreate(&streams[device]); }

static cudaStream_t active() {
    int device;
    cudaGetDevice(&device);
    return streams[device];
}

void iterate(float* data, int turns) {
    for (int turn = 0; turn < turns; ++turn) scale<<<1, 256, 0, active()>>>(data, 2.0f);
}
