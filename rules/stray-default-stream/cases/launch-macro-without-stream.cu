// The project's launch macro names no stream. Its use is reported, and the second stray step is part of that finding.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }
__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

#define RUN(kernel, ...) kernel<<<1, 256>>>(__VA_ARGS__)

void prepare(float* data, float* sum, cudaStream_t stream) {
    fill<<<1, 256, 0, stream>>>(data, 1.0f);
    RUN(scale, data, 2.0f);  // expect: stray-default-stream
    RUN(add, data, sum);
}
