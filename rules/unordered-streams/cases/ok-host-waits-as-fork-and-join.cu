// The host waits for the caller's stream first, and for the side stream last.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void aside(float* data, cudaStream_t stream) {
    cudaStream_t side;
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    cudaStreamSynchronize(stream);
    scale<<<1, 256, 0, side>>>(data, 2.0f);
    cudaStreamSynchronize(side);
    cudaStreamDestroy(side);
}
