#include "tint.h"
__constant__ float c_hue;
__global__ void apply(float* v) { if (v) v[threadIdx.x] += c_hue; }

void tint(float hue, float* v) {
    cudaMemcpyToSymbol(c_hue, &hue, sizeof hue);  // expect: copy-then-launch
    apply<<<1, 64>>>(v);
}
