#include <cuda_runtime.h>

__constant__ float c_arg;
#define OPS(X) X(add, +) X(mul, *) X(sub, -)
#define DEFINE(n, op) __global__ void k_##n(float* p) { *p = *p op c_arg; }
OPS(DEFINE)
#define ENTRY(n, op) (const void*)k_##n,
static const void* const kernels[] = {OPS(ENTRY)};
int binary_op(int op, float arg, float* p, cudaStream_t s) {
    void* args[] = {&p};
    cudaMemcpyToSymbolAsync(c_arg, &arg, 4, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    return cudaLaunchKernel(kernels[op], dim3(1), dim3(1), args, 0, s);
}
