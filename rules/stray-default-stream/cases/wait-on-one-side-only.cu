// The host waits before the default-stream kernel, and not after it.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void condition(float* data, cudaStream_t stream) {
    fill<<<1, 256, 0, stream>>>(data, 1.0f);
    cudaStreamSynchronize(stream);
    scale<<<1, 256>>>(data, 2.0f);  // expect: stray-default-stream
    scale<<<1, 256, 0, stream>>>(data, 3.0f);
}
