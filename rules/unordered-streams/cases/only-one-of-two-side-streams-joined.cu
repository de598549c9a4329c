// Both side streams are forked. Only the first is joined.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

class Splitter {
public:
    Splitter() {
        for (int i = 0; i < 2; ++i) cudaStreamCreateWithFlags(&sides_[i], cudaStreamNonBlocking);
        cudaEventCreate(&mark_);
    }
    void run(float* left, float* right, cudaStream_t stream) {
        cudaEventRecord(mark_, stream);
        for (int i = 0; i < 2; ++i) cudaStreamWaitEvent(sides_[i], mark_, 0);
        scale<<<1, 256, 0, sides_[0]>>>(left, 2.0f);
        fill<<<1, 256, 0, sides_[1]>>>(right, 1.0f);
        scale<<<1, 256, 0, sides_[1]>>>(right, 2.0f);  // expect: unordered-streams
        cudaEventRecord(mark_, sides_[0]);
        cudaStreamWaitEvent(stream, mark_, 0);
    }

private:
    cudaStream_t sides_[2];
    cudaEvent_t mark_;
};
