// The method that paints waits before it returns, so nothing is running when the other one reads.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }

class Canvas {
public:
    Canvas() {
        cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
        cudaMalloc(&pixels_, 1024);
        cudaMemset(pixels_, 0, 1024);
    }
    void paint(float shade) {
        fill<<<1, 256, 0, stream_>>>(pixels_, shade);
        cudaStreamSynchronize(stream_);
    }
    void read(float* host) { cudaMemcpy(host, pixels_, 1024, cudaMemcpyDeviceToHost); }

private:
    cudaStream_t stream_;
    float* pixels_;
};
