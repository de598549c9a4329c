// The event orders this call's kernel after its upload. The next call's upload does not wait for that kernel.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

class Feeder {
public:
    Feeder() {
        cudaStreamCreate(&copy_);
        cudaStreamCreate(&work_);
        cudaEventCreate(&ready_);
        cudaMalloc(&frame_, 1024);
        cudaMalloc(&sum_, 1024);
    }
    void push(const float* host) {
        cudaMemcpyAsync(frame_, host, 1024, cudaMemcpyHostToDevice, copy_);  // expect: unordered-streams
        cudaEventRecord(ready_, copy_);
        cudaStreamWaitEvent(work_, ready_, 0);
        add<<<1, 256, 0, work_>>>(frame_, sum_);
    }

private:
    cudaStream_t copy_, work_;
    cudaEvent_t ready_;
    float *frame_, *sum_;
};

void play(const float* host, int frames) {
    Feeder feeder;
    for (int i = 0; i < frames; ++i) feeder.push(host + i * 256);
}
