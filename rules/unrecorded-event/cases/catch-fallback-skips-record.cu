#include <stdexcept>
#include <cuda_runtime.h>

__global__ void fast(float* p) { *p = 1; }
__global__ void slow(float* p) { *p = 2; }
__global__ void relu(float* p) { *p = fmaxf(*p, 0); }
static void plan(int n) { if (n % 8) throw std::runtime_error("no plan"); }
void conv(int n, float* p, cudaStream_t side, cudaStream_t out) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    try {
        plan(n);
        fast<<<1, 1, 0, side>>>(p);
        cudaEventRecord(e, side);
    } catch (const std::runtime_error&) {
        slow<<<1, 1, 0, side>>>(p);
    }
    cudaStreamWaitEvent(out, e);  // expect: unrecorded-event
    relu<<<1, 1, 0, out>>>(p);
}
