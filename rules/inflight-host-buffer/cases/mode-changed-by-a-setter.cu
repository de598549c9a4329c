// A caller can switch the mode between two calls, so the next call writes what the last one's download still fills.
class Result {
    int* host_;
    bool onGpu_;
    cudaStream_t stream_;

public:
    Result() : onGpu_(true) {
        cudaMallocHost(&host_, 4);
        cudaStreamCreate(&stream_);
    }
    void useGpu(bool onGpu) { onGpu_ = onGpu; }
    void fetch(const int* from) {
        if (onGpu_) cudaMemcpyAsync(host_, from, 4, cudaMemcpyDeviceToHost, stream_);
        else *host_ = *from;  // expect: inflight-host-buffer
    }
};
