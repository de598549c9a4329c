// The member stream is inherited, and set by the caller.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

class Layer {
public:
    void setStream(cudaStream_t stream) { queue_ = stream; }

protected:
    cudaStream_t queue_ = nullptr;
};

class Bias : public Layer {
public:
    void forward(const float* in, float* out) {
        cudaMemcpyAsync(out, bias_, 1024, cudaMemcpyDeviceToDevice);  // expect: stray-default-stream
        add<<<1, 256, 0, queue_>>>(in, out);
    }

private:
    float* bias_;
};
