// Each kernel goes into a graph of its own, and the graphs run one after the other.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void replay(float* data) {
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaGraph_t a, b;
    cudaGraphExec_t runA, runB;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    fill<<<1, 256, 0, first>>>(data, 1.0f);
    cudaStreamEndCapture(first, &a);
    cudaStreamBeginCapture(second, cudaStreamCaptureModeGlobal);
    scale<<<1, 256, 0, second>>>(data, 2.0f);
    cudaStreamEndCapture(second, &b);
    cudaGraphInstantiate(&runA, a, 0);
    cudaGraphInstantiate(&runB, b, 0);
    cudaGraphLaunch(runA, first);
    cudaGraphLaunch(runB, first);
}
