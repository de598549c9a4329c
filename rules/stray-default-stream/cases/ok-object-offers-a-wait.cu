// Callers are given a method that waits, so reading without it is a use that the project gives no sign of.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }

class Canvas {
public:
    Canvas() {
        cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
        cudaMalloc(&pixels_, 1024);
    }
    void paint(float shade) { fill<<<1, 256, 0, stream_>>>(pixels_, shade); }
    void finish() { cudaStreamSynchronize(stream_); }
    void read(float* host) {
        cudaMemcpy(host, pixels_, 1024, cudaMemcpyDeviceToHost);  // note: stray-default-stream
    }

private:
    cudaStream_t stream_;
    float* pixels_;
};
