// Each wrapper makes a stream of its own.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

class Stream {
public:
    Stream() { cudaStreamCreateWithFlags(&raw_, cudaStreamNonBlocking); }
    ~Stream() { cudaStreamDestroy(raw_); }
    operator cudaStream_t() const { return raw_; }

private:
    cudaStream_t raw_;
};

class Engine {
public:
    void run(float* data, float* sum) {
        fill<<<1, 256, 0, front_>>>(data, 1.0f);
        add<<<1, 256, 0, back_>>>(data, sum);  // expect: unordered-streams
    }

private:
    Stream front_, back_;
};
