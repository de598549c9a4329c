#include <memory>
#include <cuda_runtime.h>

__global__ void use(float* p) { p[1] = *p; }
struct Source { virtual void fill(float*, cudaStream_t, cudaEvent_t) = 0; virtual ~Source() {} };
struct Zero : Source {
    void fill(float* p, cudaStream_t s, cudaEvent_t e) override { cudaMemsetAsync(p, 0, 4, s); cudaEventRecord(e, s); }
};
struct Ones : Source {
    void fill(float* p, cudaStream_t s, cudaEvent_t) override { cudaMemsetAsync(p, 1, 4, s); }
};
static std::unique_ptr<Source> pick(bool z) {
    if (z) return std::make_unique<Zero>();
    return std::make_unique<Ones>();
}
void run(bool z, float* p, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    pick(z)->fill(p, a, e);
    cudaStreamWaitEvent(b, e);  // expect: unrecorded-event
    use<<<1, 1, 0, b>>>(p);
}
