// Nothing ever gives the private member another value, so it is the default stream.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

class Plain {
public:
    void run(float* data) {
        cudaMemset(data, 0, 1024);
        scale<<<1, 256, 0, stream_>>>(data, 2.0f);
    }

private:
    cudaStream_t stream_ = 0;
};

cudaStream_t makeSideStream() {
    cudaStream_t side;
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    return side;
}
