// The download of the whole buffer does not wait for the non-blocking streams that work on its chunks.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void process(float* data, float* host) {
    cudaStream_t streams[4];
    for (int i = 0; i < 4; ++i) cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking);
    for (int i = 0; i < 4; ++i) scale<<<1, 256, 0, streams[i]>>>(data + i * 256, 2.0f);
    cudaMemcpy(host, data, 4096, cudaMemcpyDeviceToHost);  // expect: stray-default-stream
}
