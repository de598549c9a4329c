#include <memory>
#include <cuda_runtime.h>

namespace {
__constant__ float c_gamma;
__global__ void tone(float* p) { p[threadIdx.x] = powf(p[threadIdx.x], c_gamma); }
}
struct Tonemap {
    virtual ~Tonemap() = default;
    virtual void process(float* p, cudaStream_t s) = 0;
};
namespace {
struct Impl final : Tonemap {
    explicit Impl(float g) : gamma_(g) { upload(); }
    void upload() {
        cudaMemcpyToSymbol(c_gamma, &gamma_, sizeof gamma_);  // expect: copy-then-launch
    }
    void process(float* p, cudaStream_t s) override { tone<<<1, 64, 0, s>>>(p); }
    float gamma_;
};
}
std::unique_ptr<Tonemap> createTonemap(float g) { return std::make_unique<Impl>(g); }
