// The resources give their stream through a free function. The second operation never asks for it.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

struct Resources {
    void* slots[8];
};

cudaStream_t streamOf(const Resources& resources) { return *static_cast<cudaStream_t*>(resources.slots[0]); }

void clear(const Resources& resources, float* data) { fill<<<1, 256, 0, streamOf(resources)>>>(data, 0.0f); }

void doubled(const Resources& resources, float* data) {
    scale<<<1, 256>>>(data, 2.0f);  // expect: stray-default-stream
}
