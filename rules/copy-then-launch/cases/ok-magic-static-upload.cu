#include <cuda_runtime.h>

__constant__ float c_lut[4];
__global__ void look(float* p) { *p = c_lut[int(*p) & 3]; }
namespace {
struct Tables {
    Tables() {
        float t[4];
        for (int i = 0; i < 4; ++i) t[i] = rand() / float(RAND_MAX);
        cudaMemcpyToSymbol(c_lut, t, sizeof t);
        cudaDeviceSynchronize();
    }
};
}
void dither(float* p, cudaStream_t s) {
    static const Tables tables;
    look<<<1, 1, 0, s>>>(p);
}
