// The constructor is private only so that callers go through `create`, which makes a new object each time.
#include <memory>

__global__ void scale(const float* factors, float* data) { data[threadIdx.x] *= factors[threadIdx.x]; }

class Scaler {
public:
    static std::shared_ptr<Scaler> create() { return std::shared_ptr<Scaler>(new Scaler()); }

    void apply(const float* factors, float* data, cudaStream_t stream) {
        cudaMemcpyAsync(staged, factors, 64 * sizeof(float), cudaMemcpyHostToDevice, stream);
        scale<<<1, 64, 0, stream>>>(staged, data);
    }

private:
    Scaler() { cudaMalloc(&staged, 64 * sizeof(float)); }
    float* staged;
};
