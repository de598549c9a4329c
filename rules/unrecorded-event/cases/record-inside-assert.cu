#include <cuda_runtime.h>

#ifdef NDEBUG
#define DCHECK(x) ((void)0)
#else
#define DCHECK(x) do { if (!(x)) __builtin_trap(); } while (0)
#endif
__global__ void gemm(float* p) { *p = 1; }
__global__ void bias(float* p) { *p += 1; }
static bool mark(cudaEvent_t e, cudaStream_t s) { return cudaEventRecord(e, s) == cudaSuccess; }
void linear(float* p, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    gemm<<<1, 1, 0, a>>>(p);
    DCHECK(mark(e, a));
    cudaStreamWaitEvent(b, e);  // expect: unrecorded-event
    bias<<<1, 1, 0, b>>>(p);
}
