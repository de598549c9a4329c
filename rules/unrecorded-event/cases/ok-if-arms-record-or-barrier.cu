#include <cuda_runtime.h>

__global__ void gemm(float* p) { *p = 1; }
__global__ void bias(float* p) { *p += 1; }
#if defined(SERIAL_DEBUG)
#define PUBLISH(e, s) cudaStreamSynchronize(s)
#elif CUDART_VERSION >= 11010
#define PUBLISH(e, s) cudaEventRecordWithFlags(e, s, cudaEventRecordDefault)
#else
#define PUBLISH(e, s) cudaEventRecord(e, s)
#endif
void linear(float* p, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    gemm<<<1, 1, 0, a>>>(p);
    PUBLISH(e, a);
    cudaStreamWaitEvent(b, e);
    bias<<<1, 1, 0, b>>>(p);
}
