#include <cuda_runtime.h>
#include <cstring>
#include <deque>

class Reader {
    float* host_; float* device_; std::deque<int> todo_; cudaStream_t stream_; float sum_;
public:
    Reader() { cudaMallocHost(&host_, 4096); cudaMalloc(&device_, 4096); cudaStreamCreate(&stream_); }
    void step() {
        if (todo_.size() > 0) {
            todo_.pop_front();
            cudaMemcpyAsync(host_, device_, 4096, cudaMemcpyDeviceToHost, stream_);
        } else sum_ += host_[0];  // expect: inflight-host-buffer
    }
};
