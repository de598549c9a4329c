#include <cuda_runtime.h>

#ifdef WITH_GPU
#define ON_DEVICE __device__
#define ANYWHERE __host__ __device__
template <class F> __global__ void each(F body) { body(threadIdx.x); }
template <class F> void forAll(int count, F body) { each<<<1, count>>>(body); }
#else
#define ON_DEVICE
#define ANYWHERE
template <class F> void forAll(int count, F body) {
    for (int i = 0; i < count; ++i) body(i);
}
#endif

void doubled(const float* source) {
    float* mapped;
    cudaMallocHost(&mapped, 256);
    cudaMemcpyAsync(mapped, source, 256, cudaMemcpyDeviceToHost, 0);
    forAll(64, [=] ON_DEVICE(int i) { mapped[i] *= 2; });
    cudaDeviceSynchronize();
}

float first(const float* source) {
    float* mapped;
    cudaMallocHost(&mapped, 256);
    cudaMemcpyAsync(mapped, source, 256, cudaMemcpyDeviceToHost, 0);
    auto at = [=] ANYWHERE(int i) { return mapped[i]; };
    return at(0);  // expect: inflight-host-buffer
}
