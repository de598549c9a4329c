#include <cuda_runtime.h>

__global__ void left(float* p) { p[0] = 1; }
__global__ void right(float* p) { p[1] = 1; }
__global__ void both(float* p) { p[2] = p[0] + p[1]; }
cudaGraph_t capture(float* p, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaGraph_t g;
    cudaEventCreate(&e);
    auto edge = [e](cudaStream_t from, cudaStream_t to) { cudaEventRecord(e, from); cudaStreamWaitEvent(to, e); };
    cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
    edge(a, b);
    left<<<1, 1, 0, a>>>(p);
    right<<<1, 1, 0, b>>>(p);
    edge(b, a);
    both<<<1, 1, 0, a>>>(p);
    cudaStreamEndCapture(a, &g);
    return g;
}
