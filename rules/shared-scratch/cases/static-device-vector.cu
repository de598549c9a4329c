// A static Thrust vector is a static buffer.
#include <thrust/device_vector.h>
__global__ void stage(const float* in, float* work) { work[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void finish(const float* work, float* out) { out[threadIdx.x] = work[255 - threadIdx.x]; }
void mirror(const float* in, float* out, cudaStream_t stream) {
    static thrust::device_vector<float> work(256);
    stage<<<1, 256, 0, stream>>>(in, thrust::raw_pointer_cast(work.data()));  // expect: shared-scratch
    finish<<<1, 256, 0, stream>>>(thrust::raw_pointer_cast(work.data()), out);
}
