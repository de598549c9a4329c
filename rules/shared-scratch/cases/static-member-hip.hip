// A static member exists once, however many objects there are.
#include <hip/hip_runtime.h>
__global__ void stage(const float* in, float* work) { work[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void finish(const float* work, float* out) { out[threadIdx.x] = work[255 - threadIdx.x]; }
class Mirror {
public:
    Mirror() { if (!work_) hipMalloc(&work_, 1024); }
    void run(const float* in, float* out, hipStream_t stream) {
        hipLaunchKernelGGL(stage, 1, 256, 0, stream, in, work_);  // expect: shared-scratch
        hipLaunchKernelGGL(finish, 1, 256, 0, stream, work_, out);
    }
private:
    static float* work_;
};
float* Mirror::work_ = nullptr;
