// One method leaves a kernel running on the member stream. The other reads its result on the default stream.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }

class Canvas {
public:
    Canvas() {
        cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
        cudaMalloc(&pixels_, 1024);
    }
    void paint(float shade) { fill<<<1, 256, 0, stream_>>>(pixels_, shade); }
    void read(float* host) {
        cudaMemcpy(host, pixels_, 1024, cudaMemcpyDeviceToHost);  // expect: stray-default-stream
    }

private:
    cudaStream_t stream_;
    float* pixels_;
};
