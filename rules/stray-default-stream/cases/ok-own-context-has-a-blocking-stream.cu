// Other callers may put any stream in a context. This one puts a blocking stream in its own.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

struct Context { cudaStream_t stream; };

Context* contextCreate(cudaStream_t stream) {
    Context* context = new Context;
    context->stream = stream;
    return context;
}

int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    Context* context = contextCreate(stream);
    float* data;
    cudaMalloc(&data, 1024);
    cudaMemset(data, 0, 1024);
    scale<<<1, 256, 0, context->stream>>>(data, 2.0f);
    cudaDeviceSynchronize();
}
