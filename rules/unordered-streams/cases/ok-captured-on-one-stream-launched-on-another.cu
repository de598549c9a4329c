// The captured kernel runs where its graph is launched, behind the fill.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void replay(float* data, cudaStream_t stream) {
    cudaStream_t recorder;
    cudaStreamCreateWithFlags(&recorder, cudaStreamNonBlocking);
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    fill<<<1, 256, 0, stream>>>(data, 1.0f);
    cudaStreamBeginCapture(recorder, cudaStreamCaptureModeGlobal);
    scale<<<1, 256, 0, recorder>>>(data, 2.0f);
    cudaStreamEndCapture(recorder, &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphLaunch(exec, stream);
}
