// The stream is the object's own. The default stream touches a buffer that its work does not.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

class Pair {
public:
    Pair() { cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking); }
    void run(float* first, float* second) {
        scale<<<1, 256, 0, stream_>>>(first, 2.0f);
        cudaMemset(second, 0, 1024);
        cudaDeviceSynchronize();
    }

private:
    cudaStream_t stream_;
};
