#include <cuda_runtime.h>

struct Staging {
    Staging() { cudaMallocHost(&words, 64); }
    int* words;
};
Staging freshStaging();

class Layer {
    Staging staging_;
    cudaStream_t stream_;

public:
    void configure(int* device, int value) {
        staging_ = freshStaging();
        staging_.words[0] = value;
        cudaMemcpyAsync(device, staging_.words, 64, cudaMemcpyHostToDevice, stream_);
    }
};
