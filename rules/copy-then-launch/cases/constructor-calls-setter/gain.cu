#include <cuda_runtime.h>

__constant__ float gain;

__global__ void amplify(float* samples) { samples[threadIdx.x] *= gain; }

void setGain(float value) { cudaMemcpyToSymbol(gain, &value, sizeof value); }

void runAmplify(float* samples) { amplify<<<1, 64>>>(samples); }
