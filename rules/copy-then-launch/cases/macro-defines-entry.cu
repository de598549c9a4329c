#define DEFINE_SCALE(T)                                              \
    __constant__ T factor_##T;                                       \
    __global__ void kernel_##T(T* v) { v[threadIdx.x] *= factor_##T; }
DEFINE_SCALE(float)
#define CHECK(x) do { cudaError_t e = (x); if (e != cudaSuccess) return e; } while (0)

extern "C" cudaError_t scale_float(float f, float* v, cudaStream_t s) {
    CHECK(cudaMemcpyToSymbolAsync(factor_float, &f, sizeof f, 0, cudaMemcpyHostToDevice, s));  // expect: copy-then-launch
    kernel_float<<<1, 64, 0, s>>>(v);
    return cudaStreamSynchronize(s);
}
