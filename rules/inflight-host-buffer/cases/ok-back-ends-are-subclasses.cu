// An object that copies on the stream also waits for it.
#include <cstring>
#include <cuda_runtime.h>

struct Backend {
    virtual void fetch(float* to, const float* from) = 0;
    virtual void finish() = 0;
};
struct First : Backend {
    cudaStream_t one;
    void fetch(float* to, const float* from) override { cudaMemcpyAsync(to, from, 4, cudaMemcpyDeviceToHost, one); }
    void finish() override { cudaStreamSynchronize(one); }
};
struct Second : Backend {
    cudaStream_t other;
    void fetch(float* to, const float* from) override { cudaMemcpyAsync(to, from, 4, cudaMemcpyDeviceToHost, other); }
    void finish() override { cudaStreamSynchronize(other); }
};

float first(Backend& backend, const float* data) {
    float* host;
    cudaMallocHost(&host, 4);
    backend.fetch(host, data);
    backend.finish();
    return host[0];
}
