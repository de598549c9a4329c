#include <hip/hip_runtime.h>
#include <mutex>
__constant__ float scale;
__global__ void rescale(float* v) { v[threadIdx.x] *= scale; }

void scaleBy(float x, float* v, hipStream_t s) {
    static std::mutex lock;
    static hipEvent_t last;
    std::lock_guard<std::mutex> guard(lock);
    if (!last) hipEventCreate(&last);
    hipEventSynchronize(last);
    hipMemcpyToSymbolAsync(HIP_SYMBOL(scale), &x, sizeof x, 0, hipMemcpyHostToDevice, s);
    hipLaunchKernelGGL(rescale, dim3(1), dim3(64), 0, s, v);
    hipEventRecord(last, s);
}
