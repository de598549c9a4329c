// The pool's streams are forked, and the function returns with their work still running.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

class Pool {
public:
    Pool() {
        for (auto& side : sides_) cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
        cudaEventCreate(&fork_);
    }
    void run(float* data, int parts, cudaStream_t stream) {
        cudaEventRecord(fork_, stream);
        for (int i = 0; i < parts; ++i) {
            cudaStreamWaitEvent(sides_[i % 4], fork_, 0);
            scale<<<1, 256, 0, sides_[i % 4]>>>(data + i * 256, 2.0f);  // expect: unordered-streams
        }
    }

private:
    cudaStream_t sides_[4];
    cudaEvent_t fork_;
};
