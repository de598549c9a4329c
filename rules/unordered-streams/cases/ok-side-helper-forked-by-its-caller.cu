// The private helper works on the side stream, and its only caller forks and joins around it.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

class Engine {
public:
    Engine() {
        cudaStreamCreateWithFlags(&side_, cudaStreamNonBlocking);
        cudaEventCreate(&mark_);
    }
    void run(float* data, float* other, cudaStream_t stream) {
        cudaEventRecord(mark_, stream);
        cudaStreamWaitEvent(side_, mark_, 0);
        both(data, other, stream);
        cudaEventRecord(mark_, side_);
        cudaStreamWaitEvent(stream, mark_, 0);
    }

private:
    void both(float* data, float* other, cudaStream_t stream) {
        scale<<<1, 256, 0, side_>>>(data, 2.0f);
        scale<<<1, 256, 0, stream>>>(other, 2.0f);
    }
    cudaStream_t side_;
    cudaEvent_t mark_;
};
