#include <cuda_runtime.h>

class Result {
    int* host_;
    bool onGpu_;
    cudaStream_t stream_;

public:
    explicit Result(bool onGpu) : onGpu_(onGpu) {
        cudaMallocHost(&host_, 4);
        cudaStreamCreate(&stream_);
    }
    void fetch(const int* from) {
        if (onGpu_) cudaMemcpyAsync(host_, from, 4, cudaMemcpyDeviceToHost, stream_);
        else *host_ = *from;
    }
    void fetchAsBuilt(const int* from) {
#ifdef WITH_GPU
        cudaMemcpyAsync(host_, from, 4, cudaMemcpyDeviceToHost, stream_);
#else
        *host_ = *from;
#endif
    }
};
