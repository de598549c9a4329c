// The whole buffer is cleared on the default stream, and the kernel works on a part of it.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

class Rows {
public:
    Rows() {
        cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
        cudaMalloc(&rows_, 4096);
    }
    void build(const float* in, int row) {
        cudaMemset(rows_, 0, 4096);  // expect: stray-default-stream
        add<<<1, 256, 0, stream_>>>(in, rows_ + row * 256);
        cudaStreamSynchronize(stream_);
    }

private:
    cudaStream_t stream_;
    float* rows_;
};
