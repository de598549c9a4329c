#include "backend.h"
__constant__ float coeffs[4];
__global__ void filter(float* v) { v[threadIdx.x] *= coeffs[threadIdx.x & 3]; }
static void gpu_load(const float* c) { cudaMemcpyToSymbol(coeffs, c, sizeof coeffs); }
static void gpu_run(float* v) { filter<<<1, 64>>>(v); }
const struct ops gpu_ops = {gpu_load, gpu_run};
