// Each spelling of the test keeps the default-stream step to the case where the stream is the default one.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void viaFlag(float* data, cudaStream_t stream) {
    const bool async = stream != nullptr;
    if (async) cudaMemsetAsync(data, 0, 1024, stream);
    else cudaMemset(data, 0, 1024);
    scale<<<1, 256, 0, stream>>>(data, 2.0f);
}

void viaOperator(float* data, cudaStream_t stream) {
    !stream ? cudaMemset(data, 0, 1024) : cudaMemsetAsync(data, 0, 1024, stream);
    scale<<<1, 256, 0, stream>>>(data, 2.0f);
}
