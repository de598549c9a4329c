// The C interface passes streams as void pointers. The call leaves the helper's at its default.
#include <cuda_runtime.h>

__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

static void zero(float* data, void* stream = nullptr) { cudaMemsetAsync(data, 0, 1024, (cudaStream_t)stream); }

extern "C" void accumulate(const float* in, float* sum, void* stream) {
    zero(sum);  // expect: stray-default-stream
    add<<<1, 256, 0, (cudaStream_t)stream>>>(in, sum);
}
