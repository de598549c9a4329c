// The launch macro is given 0 for its stream, between two steps on the caller's.
#include <hip/hip_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void refresh(float* data, float* host, hipStream_t stream) {
    hipMemsetAsync(data, 0, 1024, stream);
    hipLaunchKernelGGL(scale, dim3(1), dim3(256), 0, 0, data, 2.0f);  // expect: stray-default-stream
    hipMemcpyAsync(host, data, 1024, hipMemcpyDeviceToHost, stream);
}
