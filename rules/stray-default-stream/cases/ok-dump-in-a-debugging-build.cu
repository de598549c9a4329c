// The download exists only in a debugging build, which nothing in the project asks for.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void step(float* data, float* host, cudaStream_t stream) {
    scale<<<1, 256, 0, stream>>>(data, 2.0f);
#ifdef SOLVER_DEBUG
    cudaMemcpy(host, data, 1024, cudaMemcpyDeviceToHost);  // note: stray-default-stream
#endif
}
