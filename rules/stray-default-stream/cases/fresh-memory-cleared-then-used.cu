// The memory is fresh, but this call goes on to use it on the stream.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void total(const float* in, float* host, cudaStream_t stream) {
    float* sum;
    cudaMalloc(&sum, 1024);
    cudaMemset(sum, 0, 1024);  // expect: stray-default-stream
    add<<<1, 256, 0, stream>>>(in, sum);
    cudaMemcpyAsync(host, sum, 1024, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    cudaFree(sum);
}
