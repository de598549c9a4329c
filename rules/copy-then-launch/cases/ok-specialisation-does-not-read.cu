#include <cuda_runtime.h>

__constant__ float c_border;
template <bool Constant> struct Border { static __device__ float at(float) { return c_border; } };
template <> struct Border<false> { static __device__ float at(float v) { return v; } };
template <bool C> __global__ void pad(float* p) { p[1] = Border<C>::at(p[0]); }
void replicateBorder(float value, float* p, cudaStream_t s) {
    // Only the replicating specialisation is ever instantiated.
    cudaMemcpyToSymbolAsync(c_border, &value, 4, 0, cudaMemcpyHostToDevice, s);  // allow: copy-then-launch
    pad<false><<<1, 1, 0, s>>>(p);
}
