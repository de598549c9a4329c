// The context carries the caller's stream. The function ignores it, and works on the caller's memory.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

class Context {
public:
    explicit Context(cudaStream_t stream) : stream_(stream) {}
    cudaStream_t stream() const { return stream_; }

private:
    cudaStream_t stream_;
};

void clear(const Context& context, float* data) { fill<<<1, 256, 0, context.stream()>>>(data, 0.0f); }

void doubled(const Context& context, float* data) {
    scale<<<1, 256>>>(data, 2.0f);  // expect: stray-default-stream
}
