// One cause, so one finding.
#include <cuda_runtime.h>

template <bool Rows> __global__ void swap(float* data) {}

void transpose(float* data, bool rows, int width, cudaStream_t stream) {
    if (rows) {
        cudaFuncSetAttribute(swap<true>, cudaFuncAttributeMaxDynamicSharedMemorySize, width * 4);  // expect: shared-handle
        swap<true><<<1, 64, width * 4, stream>>>(data);
    } else {
        cudaFuncSetAttribute(swap<false>, cudaFuncAttributeMaxDynamicSharedMemorySize, width * 4);
        swap<false><<<1, 64, width * 4, stream>>>(data);
    }
}
