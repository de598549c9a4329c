#include <hip/hip_runtime.h>
__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

void run(int* v, int* out, hipStream_t a, hipStream_t b) {
    hipEvent_t e;
    hipEventCreate(&e);
    const hipStream_t origin = a;
    hipLaunchKernelGGL(produce, dim3(1), dim3(1), 0, a, v);
    hipEventRecord(e, origin);
    hipStreamWaitEvent(b, e, 0);
    hipLaunchKernelGGL(consume, dim3(1), dim3(1), 0, b, v, out);
}
