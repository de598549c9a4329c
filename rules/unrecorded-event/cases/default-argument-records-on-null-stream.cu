#include <cuda_runtime.h>

__global__ void decode(int* p) { *p = 1; }
__global__ void scale(int* p) { *p *= 2; }
static void mark(cudaEvent_t e, cudaStream_t s = nullptr) { cudaEventRecord(e, s); }
static void open(cudaStream_t* s, unsigned flags = cudaStreamNonBlocking) { cudaStreamCreateWithFlags(s, flags); }
void transcode(int* p) {
    cudaStream_t a, b;
    cudaEvent_t e;
    open(&a);
    open(&b);
    cudaEventCreate(&e);
    decode<<<1, 1, 0, a>>>(p);
    mark(e);
    cudaStreamWaitEvent(b, e);  // expect: unrecorded-event
    scale<<<1, 1, 0, b>>>(p);
}
