#include <cuda_runtime.h>

__constant__ float c_sigma;
__global__ void blurK(float* p) { *p /= c_sigma; }
void blur(float sigma, float* p) {
    cudaMemcpyToSymbol(c_sigma, &sigma, 4);  // expect: copy-then-launch
    blurK<<<1, 1>>>(p);
}
