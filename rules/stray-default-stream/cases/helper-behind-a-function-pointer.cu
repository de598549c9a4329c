// The stage is called through a field, and takes no stream.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

struct Pipeline {
    void (*stage)(float*);
    cudaStream_t stream;
};

static void brighten(float* data) {
    scale<<<1, 256>>>(data, 2.0f);  // expect: stray-default-stream
}

void pipelineInit(Pipeline* pipeline) {
    pipeline->stage = brighten;
    cudaStreamCreateWithFlags(&pipeline->stream, cudaStreamNonBlocking);
}

void pipelineRun(Pipeline* pipeline, float* data) {
    fill<<<1, 256, 0, pipeline->stream>>>(data, 1.0f);
    pipeline->stage(data);
}
