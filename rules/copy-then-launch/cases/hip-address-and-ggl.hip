#include <hip/hip_runtime.h>
__device__ float offsetValue;
template <class T, int N> __global__ void add(T* v) { v[threadIdx.x * N] += offsetValue; }

void addOffset(float o, float* v, hipStream_t s) {
    void* slot;
    hipGetSymbolAddress(&slot, HIP_SYMBOL(offsetValue));
    hipMemcpyAsync(slot, &o, sizeof o, hipMemcpyHostToDevice, s);  // expect: copy-then-launch
    hipLaunchKernelGGL(HIP_KERNEL_NAME(add<float, 2>), dim3(1), dim3(64), 0, s, v);
}
