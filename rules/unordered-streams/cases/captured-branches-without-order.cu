// Both streams are part of one graph. The fork comes before the producer, so the two kernels are parallel nodes.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void build(float* data, float* sum, cudaGraph_t* graph) {
    cudaStream_t origin, side;
    cudaStreamCreate(&origin);
    cudaStreamCreate(&side);
    cudaEvent_t fork, join;
    cudaEventCreate(&fork);
    cudaEventCreate(&join);
    cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, origin);
    cudaStreamWaitEvent(side, fork, 0);
    fill<<<1, 256, 0, origin>>>(data, 1.0f);
    add<<<1, 256, 0, side>>>(data, sum);  // expect: unordered-streams
    cudaEventRecord(join, side);
    cudaStreamWaitEvent(origin, join, 0);
    cudaStreamEndCapture(origin, graph);
}
