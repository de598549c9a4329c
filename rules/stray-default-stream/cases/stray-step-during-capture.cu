// The memset is not part of the graph, since only the stream is being captured.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void record(float* data, cudaGraph_t* graph, cudaStream_t stream) {
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    cudaMemsetAsync(data, 0, 1024);  // expect: stray-default-stream
    scale<<<1, 256, 0, stream>>>(data, 2.0f);
    cudaStreamEndCapture(stream, graph);
}
