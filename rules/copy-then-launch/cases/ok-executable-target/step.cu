#include "step.h"
__constant__ float c_dt;
__device__ float state[64];
__global__ void integrate() { state[threadIdx.x] += c_dt; }
void step(float dt) {
    cudaMemcpyToSymbol(c_dt, &dt, sizeof dt);
    integrate<<<1, 64>>>();
}
