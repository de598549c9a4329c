#include <cuda_runtime.h>

__global__ void produce(float* x) { x[threadIdx.x] = 1; }
__global__ void consume(const float* x, float* y) { y[threadIdx.x] = x[threadIdx.x]; }
void run(float* x, float* y, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t done;
    cudaEventCreateWithFlags(&done,
#ifdef PROFILE
                             cudaEventDefault
#else
                             cudaEventDisableTiming
#endif
    );
    produce<<<1, 64, 0, a>>>(x);
#ifdef PROFILE
    cudaEventRecord(done, a);
#endif
    cudaStreamWaitEvent(b, done, 0);  // expect: unrecorded-event
    consume<<<1, 64, 0, b>>>(x, y);
}
