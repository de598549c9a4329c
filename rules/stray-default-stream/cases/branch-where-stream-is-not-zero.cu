// The test is the wrong way round: the step without a stream runs just when there is one.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void clear(float* data, cudaStream_t stream) {
    if (stream != 0) {
        cudaMemset(data, 0, 1024);  // expect: stray-default-stream
    }
    scale<<<1, 256, 0, stream>>>(data, 2.0f);
}
