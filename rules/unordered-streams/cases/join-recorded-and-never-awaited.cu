// The event is recorded after the side stream's work, and no code waits for it.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

class Helper {
public:
    Helper() {
        cudaStreamCreateWithFlags(&side_, cudaStreamNonBlocking);
        cudaEventCreate(&fork_);
        cudaEventCreate(&join_);
    }
    void run(float* data, cudaStream_t stream) {
        cudaEventRecord(fork_, stream);
        cudaStreamWaitEvent(side_, fork_, 0);
        scale<<<1, 256, 0, side_>>>(data, 2.0f);  // expect: unordered-streams
        cudaEventRecord(join_, side_);
    }

private:
    cudaStream_t side_;
    cudaEvent_t fork_, join_;
};
