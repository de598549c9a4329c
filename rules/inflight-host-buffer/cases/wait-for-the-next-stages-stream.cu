#include <cuda_runtime.h>

class Stage {
    cudaStream_t stream_; Stage* next_; float* host_; float* device_;
public:
    Stage(Stage* next) : next_(next) { cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking); cudaMallocHost(&host_, 4096); }
    float result() {
        cudaMemcpyAsync(host_, device_, 4096, cudaMemcpyDeviceToHost, stream_);
        cudaStreamSynchronize(next_->stream_);
        return host_[0];  // expect: inflight-host-buffer
    }
};
