// The graph reads what a kernel on another stream still writes.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void replay(float* data, float* sum) {
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamBeginCapture(second, cudaStreamCaptureModeGlobal);
    add<<<1, 256, 0, second>>>(data, sum);
    cudaStreamEndCapture(second, &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    fill<<<1, 256, 0, first>>>(data, 1.0f);
    cudaGraphLaunch(exec, second);  // expect: unordered-streams
    cudaDeviceSynchronize();
}
