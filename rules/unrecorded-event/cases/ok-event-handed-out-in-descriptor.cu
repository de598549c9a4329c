#include <cuda_runtime.h>

struct VendorJob { void* out; void* completion; };
extern "C" int vendorSubmit(const VendorJob*);
__global__ void post(float* p) { *p *= 2; }
class Decoder {
    cudaEvent_t done_;
public:
    Decoder() { cudaEventCreate(&done_); }
    void decode(float* p, cudaStream_t s) {
        VendorJob job{};
        job.out = p;
        job.completion = static_cast<void*>(done_);
        vendorSubmit(&job);
        cudaStreamWaitEvent(s, done_);
        post<<<1, 1, 0, s>>>(p);
    }
};
