#include <cuda_runtime.h>

__global__ void gather(float* p) { *p = 1; }
__global__ void use(float* p) { p[1] = *p; }
enum class Mode { Inline, Overlap };
void run(Mode m, float* p, cudaStream_t main, cudaStream_t side) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    const bool forked = m == Mode::Overlap;
    cudaStream_t s = forked ? side : main;
    gather<<<1, 1, 0, s>>>(p);
    if (m != Mode::Inline) cudaEventRecord(e, side);
    cudaStreamWaitEvent(main, e);
    use<<<1, 1, 0, main>>>(p);
}
