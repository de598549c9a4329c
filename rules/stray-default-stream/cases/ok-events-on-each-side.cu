// Events order the default stream after the caller's, and the caller's after it.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void condition(float* data, cudaEvent_t before, cudaEvent_t after, cudaStream_t stream) {
    fill<<<1, 256, 0, stream>>>(data, 1.0f);
    cudaEventRecord(before, stream);
    cudaStreamWaitEvent(0, before, 0);
    scale<<<1, 256>>>(data, 2.0f);
    cudaEventRecord(after);
    cudaStreamWaitEvent(stream, after, 0);
    scale<<<1, 256, 0, stream>>>(data, 3.0f);
}
