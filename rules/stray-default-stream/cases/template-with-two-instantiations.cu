// The template's instantiations share one stray step, and so one finding.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

template <int N>
void reset(float* data, cudaStream_t stream) {
    cudaMemset(data, 0, N);  // expect: stray-default-stream
    scale<<<1, 256, 0, stream>>>(data, 2.0f);
}

void small(float* data, cudaStream_t stream) { reset<16>(data, stream); }
void large(float* data, cudaStream_t stream) { reset<1024>(data, stream); }
