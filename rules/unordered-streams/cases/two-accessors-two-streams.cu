// Each accessor has a static stream of its own.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

static cudaStream_t make() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    return stream;
}
cudaStream_t transfers() { static cudaStream_t stream = make(); return stream; }
cudaStream_t compute() { static cudaStream_t stream = make(); return stream; }

void run(float* data, const float* host) {
    cudaMemcpyAsync(data, host, 1024, cudaMemcpyHostToDevice, transfers());
    scale<<<1, 256, 0, compute()>>>(data, 2.0f);  // expect: unordered-streams
}
