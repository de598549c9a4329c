#include <cuda_runtime.h>

__constant__ float c_yuv[3];
__global__ void luma(float* p) { *p = p[0] * c_yuv[0] + p[1] * c_yuv[1]; }
enum Space { BT601, BT709 };
static const float k601[3] = {.299f, .587f, .114f}, k709[3] = {.2126f, .7152f, .0722f};
static const float* coefficients(Space s) {
    switch (s) {
    case BT601: return k601;
    default: return k709;
    }
}
void toGray(float* p, Space space, cudaStream_t s) {
    cudaMemcpyToSymbolAsync(c_yuv, coefficients(space), 12, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    luma<<<1, 1, 0, s>>>(p);
}
